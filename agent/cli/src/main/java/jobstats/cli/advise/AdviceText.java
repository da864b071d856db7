package jobstats.cli.advise;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.DoubleFunction;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.fault.Printable;
import jobstats.core.text.Figures;
import jobstats.core.text.TextTable;
import jobstats.insight.advice.Advice;
import jobstats.insight.advice.Backtest;
import jobstats.insight.advice.History;
import jobstats.insight.advice.PastRun;
import jobstats.insight.advice.ResourceRequest;
import jobstats.insight.advice.Savings;

/** Advice on a script, for people. */
final class AdviceText {
  private AdviceText() {}

  /** {@code advice} is empty if the script has never run. */
  static String of(String name, Optional<Advice> advice, Path file, List<String> diff) {
    StringJoiner text = new StringJoiner("\n", "", "\n");
    advice
        .filter(known -> !known.subject().history().ended().isEmpty())
        .ifPresent(
            known -> {
              History history = known.subject().history();
              text.add(
                  Printable.quoted(name)
                      + " has "
                      + Figures.count(history.ended().size(), "earlier run")
                      + ": "
                      + states(history)
                      + ".\n");
              text.add(table(known).toString() + "\n");
              known.sentences().forEach(remark -> text.add(Printable.of(remark)));
              text.add(diff.isEmpty() ? "Nothing is to be changed." : outcome(known));
            });
    shortfall(name, advice).ifPresent(text::add);
    if (!diff.isEmpty()) {
      text.add("\n--- " + Printable.of(file.toString()))
          .add("+++ " + Printable.of(file.toString()));
      diff.forEach(
          line ->
              text.add(
                  Stream.of(line.split("\t", -1))
                      .map(Printable::of)
                      .collect(Collectors.joining("\t"))));
    }
    return text.toString();
  }

  /** A sentence, unless enough runs are known. */
  static Optional<String> shortfall(String name, Optional<Advice> advice) {
    History history =
        advice.map(known -> known.subject().history()).orElse(new History(List.of(), 0));
    long telling = history.telling();
    if (history.ended().isEmpty()) {
      return Optional.of(
          "Too little history: you have no earlier runs of "
              + Printable.quoted(name)
              + " in the last year. If its jobs have another name, give that with -J.");
    }
    return telling >= Advice.FEW_RUNS
        ? Optional.empty()
        : Optional.of(
            telling == 0
                ? "Too little history to ask for less: no run has completed after five minutes or"
                    + " more."
                : "Too little history for more than a cautious step: it rests on "
                    + Figures.count(telling, "run")
                    + ".");
  }

  private static String states(History history) {
    return history.ended().stream()
        .collect(Collectors.groupingBy(PastRun::state, TreeMap::new, Collectors.counting()))
        .entrySet()
        .stream()
        .map(state -> state.getValue() + " " + state.getKey())
        .collect(Collectors.joining(", "));
  }

  private static TextTable table(Advice advice) {
    History history = advice.subject().history();
    ResourceRequest now = advice.subject().size();
    ResourceRequest next = advice.size();
    DoubleFunction<String> time = seconds -> Figures.duration((long) seconds);
    TextTable table =
        new TextTable("lrrrrrr").add("", "Runs", "Least", "Median", "Most", "Now", "Advised");
    row(
        table,
        "Time",
        history.seconds(),
        time,
        amount((double) now.seconds(), time),
        amount((double) next.seconds(), time));
    row(
        table,
        "Memory per node",
        history.peaks(),
        Figures::size,
        amount(now.bytes(), Figures::size),
        amount(next.bytes(), Figures::size));
    row(
        table,
        "Cores",
        history.busyCores(),
        Figures::brief,
        Integer.toString(now.cpus()),
        Integer.toString(next.cpus()));
    if (now.gpus() > 0) {
      row(table, "GPU memory", history.gpuPeaks(), Figures::size, gpus(now), gpus(next));
    }
    return table;
  }

  private static void row(
      TextTable table,
      String title,
      double[] ascending,
      DoubleFunction<String> spelling,
      String now,
      String next) {
    int count = ascending.length;
    IntFunction<String> at = index -> count == 0 ? "-" : spelling.apply(ascending[index]);
    table.add(
        title,
        Integer.toString(count),
        at.apply(0),
        at.apply(count / 2),
        at.apply(count - 1),
        now,
        next);
  }

  private static String amount(double value, DoubleFunction<String> spelling) {
    return value > 0 ? spelling.apply(value) : "-";
  }

  private static String gpus(ResourceRequest size) {
    return size.gpus() + " " + (size.gpuType().isEmpty() ? "GPU" : size.gpuType());
  }

  private static String outcome(Advice advice) {
    History history = advice.subject().history();
    Savings saved = Savings.of(advice);
    StringJoiner savings =
        new StringJoiner(", ", "\nSaved over these runs: ", ".").setEmptyValue("");
    BiConsumer<Double, String> add =
        (hours, unit) -> {
          if (hours > 0) {
            savings.add(Figures.significant(hours, 3) + " " + unit);
          }
        };
    add.accept(saved.limitHours(), "hours of time limit");
    add.accept(saved.coreHours(), "core-hours");
    add.accept(saved.gpuHours(), "GPU-hours");
    add.accept(saved.gigabyteHours(), "GB-hours");
    Backtest record = history.backtest();
    StringJoiner killed =
        new StringJoiner(
                " and ", "\nIts record: given before each of them, it would have killed ", ".")
            .setEmptyValue("");
    if (record.time().advised() > 0) {
      killed.add(record.time().killed() + " of " + record.time().advised() + " for time");
    }
    if (record.memory().advised() > 0) {
      killed.add(record.memory().killed() + " of " + record.memory().advised() + " for memory");
    }
    return "Under this advice, "
        + history.failuresIn(advice.size())
        + " of "
        + Figures.count(history.ended().size(), "run")
        + " would have failed."
        + savings
        + killed;
  }
}
