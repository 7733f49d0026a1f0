// The options of the dislocation operations.
#pragma once

#include <pairfold/dislocation.hpp>

#include "operations/option_table.hpp"

namespace pairfold::operations {

inline const OptionTable<ElasticMedium>& medium_table() {
  using M = ElasticMedium;
  static const auto table =
      OptionTable<M>()
          .add("mu", &M::mu, positive, "The shear modulus; a stress has its unit")
          .required()
          .add("nu", &M::nu, {-1, 0.5, false}, "Poisson's ratio")
          .required()
          .add("core", &M::core, non_negative,
               "The core radius, in the unit of the positions and Burgers vectors")
          .required();
  return table;
}

inline constexpr Range image_rings{0, most_periodic_images};
inline constexpr const char* images_help = "Rings of periodic images to sum; 0 sums the cell alone";
inline constexpr const char* automatic_rings = "the endless lattice";

inline const OptionTable<Periodicity>& periodicity_table() {
  using P = Periodicity;
  constexpr const char* of_a_file = "none, or those of a file's cell";
  static const auto table = OptionTable<P>()
                                .add("size_x", &P::size_x, non_negative,
                                     "The periods in x and y; 0 for an axis that does not repeat")
                                .flag("--size")
                                .form("LX,LY")
                                .otherwise(of_a_file)
                                .add("size_y", &P::size_y, non_negative, "The period in y")
                                .flag("--size")
                                .form("LX,LY")
                                .otherwise(of_a_file)
                                .add("size_z", &P::size_z, non_negative, "The period in z")
                                .form("LZ")
                                .otherwise("none, or that of a file's cell")
                                .add("images", &P::images, image_rings, images_help)
                                .otherwise(automatic_rings);
  return table;
}

/// `images` says how many rings an operation sums by default, and is null if it sums none.
inline OptionTable<Film> film_table(const char* images) {
  auto table = OptionTable<Film>()
                   .add("size_x", &Film::size_x, positive, "The film's sizes in x and y, from 0")
                   .required()
                   .flag("--size")
                   .form("LX,LY")
                   .add("size_y", &Film::size_y, positive, "Its size in y")
                   .required()
                   .flag("--size")
                   .form("LX,LY")
                   .add("half_thickness", &Film::half_thickness, positive,
                        "The film's faces are at this z and its negative")
                   .required();
  if (images == nullptr) return table;
  return table.add("images", &Film::images, image_rings, images_help).otherwise(images);
}

inline const OptionTable<FreeFilmSettings>& grid_table() {
  using S = FreeFilmSettings;
  constexpr Range nodes{1, most_film_nodes};
  static const auto table =
      OptionTable<S>()
          .add("nx", &S::nx, nodes, "The nodes on a face along x and y")
          .required()
          .flag("--grid")
          .form("NX,NY")
          .add("ny", &S::ny, nodes, "Those along y")
          .required()
          .flag("--grid")
          .form("NX,NY")
          .add("may_twist", &S::may_twist, "Let the film twist, as well as stretch and bend")
          .flag("--twist");
  return table;
}

inline const OptionTable<DislocationOptions>& accuracy_table() {
  static const auto table = OptionTable<DislocationOptions>().add(
      "tolerance", &DislocationOptions::tolerance, share,
      "The error allowed, as a share of the largest component; far quicker on large inputs");
  return table;
}

struct Loading {
  UniformStress applied{};
  double core_energy = 0;
  std::vector<double> subset = {};
};

inline const OptionTable<Loading>& loading_table() {
  static const auto table =
      OptionTable<Loading>()
          .custom(
              {"applied", Option::Type::numbers, "A uniform stress to add", any_number, {}, 6},
              [](Arguments& given, const auto& name, Loading& l) { given.read(name, l.applied); })
          .form("XX,YY,ZZ,XY,YZ,XZ")
          .otherwise("none, or that of a .ctrl or a restart file")
          .add("core_energy", &Loading::core_energy, non_negative,
               "ParaDiS's Ecore: the energy of a screw line's core, per length and squared Burgers "
               "vector")
          .otherwise("0, or with a .ctrl file as in ParaDiS")
          .list("subset", &Loading::subset,
                "The rows of the segments that get forces, from 0, or in MATLAB from 1")
          .form("I,J,...")
          .otherwise("all");
  return table;
}

struct NodeCount {
  std::optional<std::int64_t> count;
};

inline const OptionTable<NodeCount>& node_count_table() {
  static const auto table = OptionTable<NodeCount>()
                                .add("count", &NodeCount::count, {0, 2e9}, "The number of nodes")
                                .no_flag()
                                .otherwise("up to the last that has a link");
  return table;
}

struct StressPart {
  FilmStress part = FilmStress::total;
};

inline const OptionTable<StressPart>& part_table() {
  static const auto table = OptionTable<StressPart>()
                                .choice("part", &StressPart::part, {"total", "image"},
                                        "All of the stress in a film, or only its image stress")
                                .own_flag("--image-only");
  return table;
}

struct Cutting {
  std::optional<double> length;
};

inline const OptionTable<Cutting>& cutting_table() {
  static const auto table =
      OptionTable<Cutting>()
          .add("length", &Cutting::length, positive,
               "Cut the lines at the faces, and continue them outside for this length")
          .flag("--extend")
          .otherwise("the film's larger size");
  return table;
}

}  // namespace pairfold::operations
