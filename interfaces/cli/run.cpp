#include "run.hpp"

#include "world.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/outputs.hpp>
#include <pairfold/io/text.hpp>

#include <algorithm>
#include <iostream>

namespace pairfold::cli {

void Run::name(const std::string& argument, const std::string& spelling, Locator locate) {
  sources_[argument] = {spelling, std::move(locate)};
}

operations::Field Run::rows(const std::string& argument, const io::Table& table) {
  name(argument, table.file().string(), [&table](std::size_t row) { return table.where(row); });
  return {argument, operations::view_of_rows(table.values(), table.columns())};
}

operations::Field Run::column(const std::string& argument, const io::Table& table) {
  if (table.columns() != 1) {
    io::fail(table.file(),
             io::counted(table.columns(), "column") + ", but " + argument + " need 1");
  }
  return {rows(argument, table).name, operations::array_of(table.values())};
}

operations::Results Run::results_of(const std::string& operation, const Flags& flags,
                                    Record arguments, const Names& left_out) {
  for (operations::Field& field : flags.given_to(operation)) {
    if (std::find(left_out.begin(), left_out.end(), field.name) == left_out.end()) {
      arguments.push_back(std::move(field));
    }
  }
  operations::Caller caller{operations::Language::command};
  caller.communicator = World::communicator();
  if (const auto show = progress_->callback()) {
    caller.progress = [this, show](double done) {
      return show(stage_.first + (stage_.second - stage_.first) * done);
    };
  }
  caller.spell = [&](const std::string& argument) {
    const auto found = sources_.find(argument);
    return found == sources_.end() ? flags.spell(argument) : found->second.spelling;
  };
  caller.locate = [&](const std::string& argument, std::int64_t row) {
    const auto found = sources_.find(argument);
    if (found == sources_.end() || !found->second.locate) return caller.spell(argument);
    return found->second.locate(static_cast<std::size_t>(row));
  };
  if (!session_) session_.emplace();
  return session_->perform(operation, arguments, caller);
}

Record Run::perform(const std::string& operation, const Flags& flags, Record arguments,
                    const Names& left_out) {
  operations::Results results = results_of(operation, flags, std::move(arguments), left_out);
  notes_.insert(notes_.end(), results.notes.begin(), results.notes.end());
  verdicts_.insert(verdicts_.end(), results.verdicts.begin(), results.verdicts.end());
  return std::move(results.values);
}

Record Run::repeat(const std::string& operation, const Flags& flags, Record arguments,
                   const Names& left_out) {
  return results_of(operation, flags, std::move(arguments), left_out).values;
}

void Run::finish(const std::function<void()>& write) {
  progress_.reset();
  if (!World::leads()) return;
  io::OutputGroup outputs;
  write();
  outputs.commit();
  for (const std::string& text : notes_) std::cerr << "pairfold: " << text << '\n';
  for (const Verdict& verdict : verdicts_) {
    if (!verdict.is_wrong()) std::cerr << "pairfold: warning: " << verdict.reason << '\n';
  }
  for (const Verdict& verdict : verdicts_) {
    if (verdict.is_wrong()) throw WrongResult(verdict.reason);
  }
}

}  // namespace pairfold::cli
