#include "flags.hpp"

#include "option_values.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/number.hpp>

#include <algorithm>
#include <set>

namespace pairfold::cli {
namespace {

using operations::Option;

std::string usage_form(const Option& option) {
  if (!option.form.empty()) return option.form;
  if (option.type == Option::Type::length) return "LENGTH";
  std::string form;
  for (const std::string& word : option.words) form += word + '|';
  if (option.type == Option::Type::word) return form.substr(0, form.size() - 1);
  return form + (option.type == Option::Type::whole ? "N" : "V");
}

Array accepted(const Option& option, double number) {
  expect(option.accepts(number), option.expectation());
  return operations::scalar(number);
}

operations::Value parsed(const Option& option, const std::string& text) {
  if (option.accepts(text)) return text;
  if (option.type == Option::Type::length) return accepted(option, length_in_metres(text));
  if (option.type == Option::Type::numbers) {
    std::vector<double> numbers = number_list(text, usage_form(option), option.count);
    for (const double number : numbers) accepted(option, number);
    return operations::array_of(std::move(numbers));
  }
  expect(option.words.empty() || (option.type != Option::Type::word && io::parse_number(text)),
         option.expectation());
  return accepted(option, finite_number(text));
}

}  // namespace

Flags::Flags(const Command& command, const Names& of_operations) {
  std::vector<const Option*> all;
  for (const std::string& operation : of_operations) {
    for (const Option& option : operations::options_of(operation)) {
      if (!option.flag.empty() && options_.emplace(option.name, &option).second)
        all.push_back(&option);
    }
  }
  for (const Option* option : all) {
    if (option->has_own_flag || flags_.count(option->flag) > 0) continue;
    std::vector<const Option*> sharing;
    std::copy_if(all.begin(), all.end(), std::back_inserter(sharing),
                 [&](const Option* other) { return other->flag == option->flag; });
    if (option->type == Option::Type::boolean) {
      add_switch(command, *option);
    } else {
      add_valued(command, sharing);
    }
  }
}

void Flags::add_switch(const Command& command, const Option& option) {
  const auto setting = [&](bool on) {
    return [this, name = option.name, on] { set(name, operations::scalar(on)); };
  };
  const bool is_on = option.default_json == "true";
  const Flag on =
      command.flag(option.flag, setting(true), option.help + (is_on ? " (the default)" : ""));
  flags_.emplace(option.flag, on);
  if (option.default_json == "false") return;
  command.flag("--no-" + option.flag.substr(2), setting(false), "Do not").excludes(on);
}

void Flags::add_valued(const Command& command, const std::vector<const Option*>& sharing) {
  const Option& first = *sharing.front();
  const auto handle = [this, sharing, &first](const std::string& text) {
    if (sharing.size() == 1) return set(first.name, parsed(first, text));
    const std::vector<double> numbers = number_list(text, first.form, sharing.size());
    for (std::size_t i = 0; i < sharing.size(); ++i) {
      set(sharing[i]->name, accepted(*sharing[i], numbers[i]));
    }
  };
  flags_.emplace(first.flag,
                 command.option(first.flag, usage_form(first), handle, help(first.name)));
}

std::string Flags::help(const std::string& name) const {
  const Option& option = *options_.at(name);
  const bool has_default = !option.default_text.empty() && option.type != Option::Type::boolean;
  // Only the bindings follow their arrays' precision.
  const std::string otherwise = name == "precision" ? "double" : option.default_text;
  return operations::reworded(option.help + (has_default ? " (default: " + otherwise + ')' : ""),
                              [this](const std::string& other) { return spell(other); });
}

std::string Flags::spell(const std::string& name) const {
  const auto found = options_.find(name);
  if (found == options_.end()) return name;
  const Option& option = *found->second;
  const bool is_off = option.type == Option::Type::boolean && number(name, 1) == 0;
  return is_off ? "--no-" + option.flag.substr(2) : option.flag;
}

double Flags::number(const std::string& name, double otherwise) const {
  return has(name) ? numbers(name).front() : otherwise;
}

std::string Flags::text(const std::string& name) const {
  return has(name) ? std::get<std::string>(values_.at(name)) : "";
}

Record Flags::given_to(const std::string& operation) const {
  Record record;
  for (const Option& option : operations::options_of(operation)) {
    if (option.flag.empty() || !has(option.name)) continue;
    const std::size_t dot = option.name.find('.');
    const operations::Field field{option.name.substr(dot + 1), values_.at(option.name)};
    if (dot == std::string::npos) {
      record.push_back(field);
      continue;
    }
    // The members of a structure follow each other.
    const std::string parent = option.name.substr(0, dot);
    if (record.empty() || record.back().name != parent)
      record.push_back({parent, std::vector<Record>(1)});
    std::get<std::vector<Record>>(record.back().value).front().push_back(field);
  }
  return record;
}

void Flags::require_used(const Names& by_operations, const Names& uses) const {
  std::set<std::string> used(uses.begin(), uses.end());
  for (const std::string& operation : by_operations) {
    for (const Option& option : operations::options_of(operation)) used.insert(option.name);
  }
  for (const auto& given : values_) {
    if (used.count(given.first) > 0) continue;
    throw Error(spell(given.first) + " has no effect with these other options");
  }
}

}  // namespace pairfold::cli
