// The options of one struct. A default is what the struct starts with.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <pairfold/io/number.hpp>

#include "arguments.hpp"
#include "option.hpp"

namespace pairfold::operations {

/// `add` and its like append an option, and the other calls refine the last one.
template <class Struct>
class OptionTable {
 public:
  /// Sets a member from an argument, which is given and has passed the option's own checks.
  using Store = std::function<void(Arguments& given, const std::string& name, Struct& into)>;
  using Condition = std::function<bool(const Struct&)>;

  /// A number, a whole number or a boolean, or an optional one.
  template <class Owner, class Member>
  OptionTable& add(const char* name, Member Owner::*member, Range range, const char* help) {
    using Plain = decltype(plain(std::declval<Member>()));
    const Option::Type type = std::is_same_v<Plain, bool> ? Option::Type::boolean
                              : std::is_integral_v<Plain> ? Option::Type::whole
                                                          : Option::Type::number;
    custom({name, type, help, range}, [member](Arguments& given, const auto& key, Struct& into) {
      into.*member = static_cast<Plain>(given.number(key));
    });
    const std::optional<Plain> start = defaults().*member;
    if (!start) return *this;
    const std::string truth = *start ? "true" : "false";
    last().default_text = last().default_json =
        type == Option::Type::boolean ? truth : io::format_number(static_cast<double>(*start), 15);
    return *this;
  }

  template <class Owner>
  OptionTable& add(const char* name, bool Owner::*member, const char* help) {
    return add(name, member, any_number, help);
  }

  template <class Owner>
  OptionTable& add(const char* name, std::optional<bool> Owner::*member, const char* help) {
    return add(name, member, any_number, help);
  }

  template <class Owner>
  OptionTable& list(const char* name, std::vector<double> Owner::*member, const char* help) {
    return custom({name, Option::Type::numbers, help},
                  [member](Arguments& given, const auto& key, Struct& into) {
                    into.*member = given.numbers(key);
                  });
  }

  /// An enumeration, or an optional one, whose values are in the order of the words.
  template <class Owner, class Member>
  OptionTable& choice(const char* name, Member Owner::*member,
                      const std::vector<std::string>& words, const char* help) {
    using Plain = decltype(plain(std::declval<Member>()));
    custom({name, Option::Type::word, help, any_number, words},
           [member, words](Arguments& given, const auto& key, Struct& into) {
             const auto found = std::find(words.begin(), words.end(), given.text(key));
             into.*member = static_cast<Plain>(found - words.begin());
           });
    const std::optional<Plain> start = defaults().*member;
    if (!start) return *this;
    last().default_text = words.at(static_cast<std::size_t>(*start));
    last().default_json = '"' + last().default_text + '"';
    return *this;
  }

  /// A structure that has a table of its own, and the class that Python gives it.
  template <class Owner, class Inner>
  OptionTable& nested(const char* name, std::optional<Inner> Owner::*member,
                      const OptionTable<Inner>& table, const char* type, const char* help) {
    object(name, type, help, [member, table](Arguments& given, const auto& key, Struct& into) {
      into.*member = table.read(given.record(key));
    });
    entries_.back().members = table.options();
    return *this;
  }

  OptionTable& object(const char* name, const char* type, const char* help, Store store) {
    return custom({name, Option::Type::object, help}, std::move(store)).form(type).no_flag();
  }

  OptionTable& custom(Option option, Store store) {
    option.flag = "--" + option.name;
    std::replace(option.flag.begin(), option.flag.end(), '_', '-');
    entries_.push_back({std::move(option), std::move(store)});
    return *this;
  }

  OptionTable& required() {
    last().required = true;
    return otherwise("");
  }
  /// Says what happens without the option, where no one value does.
  OptionTable& otherwise(const char* text) {
    last().default_json = "null";
    last().default_text = text;
    return *this;
  }
  OptionTable& only(const char* when, Condition holds) {
    last().condition = when;
    entries_.back().has_effect = std::move(holds);
    return *this;
  }
  OptionTable& form(const char* text) {
    last().form = text;
    return *this;
  }
  OptionTable& flag(const char* name) {
    last().flag = name;
    return *this;
  }
  OptionTable& own_flag(const char* name) {
    last().has_own_flag = true;
    return flag(name);
  }
  OptionTable& no_flag() { return flag(""); }

  OptionList options() const {
    OptionList all;
    for (const Entry& entry : entries_) {
      all.push_back(entry.option);
      for (Option member : entry.members) {
        member.name.insert(0, entry.option.name + '.');
        all.push_back(std::move(member));
      }
    }
    return all;
  }

  Struct read(Arguments& given) const {
    Struct result = defaults();
    for (const Entry& entry : entries_) {
      if (given.has_valid(entry.option)) entry.store(given, entry.option.name, result);
    }
    for (const Entry& entry : entries_) {
      const Option& option = entry.option;
      if (!entry.has_effect || !given.has(option.name) || entry.has_effect(result)) continue;
      given.refuse(option.name, "has an effect only " + option.condition);
    }
    return result;
  }

 private:
  struct Entry {
    Option option;
    Store store;
    Condition has_effect = {};
    OptionList members = {};
  };

  template <class T>
  static T plain(T);
  template <class T>
  static T plain(std::optional<T>);

  static const Struct& defaults() {
    static const Struct start = Struct();  // braces draw a false warning from GCC 12
    return start;
  }
  Option& last() { return entries_.back().option; }

  std::vector<Entry> entries_;
};

/// The options of several tables.
template <class... Tables>
OptionList options_in(const Tables&... tables) {
  OptionList all;
  for (const OptionList& some : {tables.options()...}) {
    all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

}  // namespace pairfold::operations
