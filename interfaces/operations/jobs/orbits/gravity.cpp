#include "gravity.hpp"

#include <pairfold/io/gravity_field.hpp>

#include "operations/operations.hpp"
#include "orbit_records.hpp"

namespace pairfold::operations {
namespace {

// In km and s.
constexpr double earth_radius = 6378.1363;
constexpr double earth_rate = 7.292115e-5;
constexpr double earth_j2 = 1.08262617385222e-3;

struct Body {
  std::optional<double> mu;
  std::optional<double> radius;
  std::vector<double> j;
  std::optional<int> degree;
  std::optional<double> rotation_rate;
  double rotation_angle = 0;
  std::optional<io::Date> epoch;
};

const OptionTable<Body>& body_table() {
  static const auto table =
      OptionTable<Body>()
          .add("mu", &Body::mu, positive, "GM, in km^3/s^2 beside a file and on the command line")
          .otherwise("the file's, or the Earth's")
          .add("radius", &Body::radius, positive, "Of the harmonics and of the surface")
          .otherwise("the file's; the Earth's without `mu`, and none with it")
          .list("j", &Body::j, "Zonal harmonics, from J2 up")
          .flag("--zonal")
          .form("J2,J3,...")
          .add("degree", &Body::degree, {0, most_gravity_degree},
               "The highest degree and order to read")
          .otherwise("the file's")
          .add("rotation_rate", &Body::rotation_rate, any_number, "Of the body about z, in rad/s")
          .otherwise("the Earth's, for its own file")
          .add("rotation_angle", &Body::rotation_angle, any_number,
               "Of the body at t = 0, in radians")
          .custom({"epoch", Option::Type::text,
                   "The date at which a field that changes with time is taken, in UTC"},
                  [](Arguments& given, const auto&, Body& body) { body.epoch = epoch_in(given); })
          .form("DATE")
          .no_flag();
  return table;
}

void set_gravity(Request& request, Gravity gravity) {
  request.set("mu", scalar(gravity.mu));
  request.set("radius", scalar(gravity.radius));
  request.set("c", array_of(std::move(gravity.c)));
  request.set("s", array_of(std::move(gravity.s)));
  request.set("rotation_rate", scalar(gravity.rotation_rate));
  request.set("rotation_angle", scalar(gravity.rotation_angle));
}

void make_gravity(Request& request) {
  const Body body = body_table().read(request);
  for (const char* name : {"degree", "rotation_rate", "rotation_angle", "epoch"}) {
    if (request.has(name)) request.refuse(name, "has an effect only on a field from `path`");
  }
  const double mu = body.mu.value_or(earth_mu);
  const double radius = body.radius.value_or(body.mu ? 0 : earth_radius);
  if (!body.j.empty() && radius == 0) request.refuse("j", "needs `radius`");
  set_gravity(request, request.has("j") ? Gravity::zonal(mu, radius, body.j)
                                        : Gravity::two_body(mu, radius));
}

void load_gravity(Request& request) {
  const Body body = body_table().read(request);
  if (request.has("j")) request.refuse("j", "has no effect beside `path`");
  const std::string& path = request.text("path");
  io::GravityField field =
      io::read_gravity_field(path, body.degree, most_gravity_degree, body.epoch);
  if (!body.rotation_rate && !is_earth(field.mu)) {
    request.fail(path + ": this body is not the Earth, so give its `rotation_rate`");
  }
  const auto adjusted = [&](const char* name, const std::optional<double>& given, double stated) {
    if (!given || std::abs(*given / stated - 1) < 0.1) return given.value_or(stated);
    request.refuse(name, "is " + io::format_number(*given) + ", but the file's is " +
                             io::format_number(stated) + "; its field is read in km and s");
  };
  if (field.absent_terms > 0) {
    request.note(path +
                 ": terms that have no row count as 0: " + std::to_string(field.absent_terms));
  }
  if (field.variation_rows > 0) {
    request.judge(Verdict::uncertain(path + ": rows of change with time are left out: " +
                                     std::to_string(field.variation_rows) + "; give an `epoch`"));
  }
  Gravity gravity = Gravity::harmonics(
      adjusted("mu", body.mu, field.mu), adjusted("radius", body.radius, field.radius),
      std::move(field.c), std::move(field.s), body.rotation_rate.value_or(earth_rate));
  gravity.rotation_angle = body.rotation_angle;
  set_gravity(request, std::move(gravity));
}

}  // namespace

bool is_earth(double mu) { return std::abs(mu / earth_mu - 1) <= 1e-3; }

Gravity default_earth(Request& request, bool is_real) {
  if (!is_real) return Gravity::two_body(earth_mu, earth_radius);
  request.note("the Earth's field is J2 alone; for more, give `gravity`");
  return Gravity::zonal(earth_mu, earth_radius, {earth_j2});
}

void require_real_earth(const Request& request, const Gravity& gravity) {
  if (!is_earth(gravity.mu)) {
    request.fail("a run with an `epoch` is about the Earth, in km and s, but the GM is " +
                 io::format_number(gravity.mu));
  }
  if (gravity.rotation_angle != 0 ||
      (gravity.rotation_rate != 0 && gravity.rotation_rate != earth_rate)) {
    request.fail(
        "with an `epoch` the Earth has its true orientation, so give its field no "
        "`rotation_rate` or `rotation_angle`");
  }
}

Gravity gravity_in(Arguments& given) {
  Gravity gravity;
  gravity.mu = given.number("mu");
  given.read("radius", gravity.radius);
  given.read("c", gravity.c);
  given.read("s", gravity.s);
  given.read("rotation_rate", gravity.rotation_rate);
  given.read("rotation_angle", gravity.rotation_angle);
  return gravity;
}

Operations gravity_operations() {
  const OptionList all = body_table().options();
  return {{"gravity",
           {make_gravity, without(all, {"degree", "rotation_rate", "rotation_angle", "epoch"})}},
          {"read_gravity_field", {load_gravity, without(all, {"j"})}}};
}

}  // namespace pairfold::operations
