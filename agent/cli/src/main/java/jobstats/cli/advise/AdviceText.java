package jobstats.cli.advise;

import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import jobstats.core.fault.Printable;
import jobstats.core.job.JobState;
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

  /**
   * {@code ending} is the diff {@code ofScript}, or else the lines to paste with their
   * instructions.
   */
  static String of(NamedAdvice named, QueueWaits waits, boolean ofScript, List<String> ending) {
    StringJoiner text = new StringJoiner("\n", "", "\n");
    List<PastRun> runs = named.history().ended();
    if (!runs.isEmpty()) {
      Advice known = named.advice().orElseThrow();
      String states = JobState.counted(runs.stream().map(PastRun::state));
      text.add(
          Printable.quoted(named.name())
              + " has "
              + Figures.count(runs.size(), "earlier run")
              + ": "
              + states
              + ".\n");
      // A tool's lines name the CPUs as they are allocated.
      boolean rounds = ofScript || !runs.getLast().launcher().isTool();
      text.add(table(known, rounds) + "\n");
      known.rounding().filter(_ -> ofScript).ifPresent(text::add);
      overlap(named.history()).ifPresent(text::add);
      known.sentences().forEach(remark -> text.add(Printable.of(remark)));
      if (!known.changes().isEmpty()) {
        text.add(outcome(known));
      } else if (known.sentences().isEmpty() && named.shortfall().isEmpty()) {
        text.add("Nothing is to be changed.");
      } else {
        text.add("No change is proposed here.");
      }
      waits.words().ifPresent(text::add);
    }
    named.shortfall().ifPresent(text::add);
    if (!ending.isEmpty()) {
      text.add("");
      ending.stream().map(Printable::keepingTabs).forEach(text::add);
    }
    return text.toString();
  }

  private static Optional<String> overlap(History history) {
    int count = history.overtaken();
    return Optional.of(
            "%s submitted before the last of these ended, and %s not ended yet. As short runs end first, cuts are smaller until then."
                .formatted(
                    Figures.count(count, "more run") + (count == 1 ? " was" : " were"),
                    count == 1 ? "has" : "have"))
        .filter(_ -> count > 0);
  }

  private static String cpus(int named, int allocated) {
    return named < allocated ? named + " (gets " + allocated + ")" : "" + allocated;
  }

  private static TextTable table(Advice advice, boolean rounds) {
    History history = advice.job().history();
    TextTable table =
        new TextTable("lrrrrrr").add("", "Runs", "Least", "Median", "Most", "Now", "Advised");
    DoubleFunction<String> time = seconds -> seconds > 0 ? Figures.duration((long) seconds) : "-";
    DoubleFunction<String> size = bytes -> bytes > 0 ? Figures.size(bytes) : "-";
    List<ResourceRequest> both = List.of(advice.job().current(), advice.advised());
    Function<Function<ResourceRequest, String>, List<String>> cells =
        cell -> both.stream().map(cell).toList();
    row(
        table,
        "Time",
        history.seconds(),
        time,
        cells.apply(one -> time.apply((double) one.seconds())));
    row(
        table,
        "Memory per node",
        history.peaks(),
        size,
        cells.apply(one -> size.apply(one.bytes())));
    row(
        table,
        "Cores",
        history.busyCores(),
        Figures::brief,
        rounds
            ? List.of(
                cpus(advice.namedCpus().get().now(), both.getFirst().cpus()),
                cpus(advice.namedCpus().get().advised(), both.getLast().cpus()))
            : cells.apply(one -> "" + one.cpus()));
    if (both.getFirst().gpus() > 0) {
      row(table, "GPU memory", history.gpuPeaks(), size, cells.apply(AdviceText::gpus));
    }
    return table;
  }

  private static void row(
      TextTable table,
      String title,
      double[] ascending,
      DoubleFunction<String> spelling,
      List<String> nowAndAdvised) {
    int count = ascending.length;
    IntFunction<String> at = index -> count == 0 ? "-" : spelling.apply(ascending[index]);
    table.add(
        title,
        Integer.toString(count),
        at.apply(0),
        at.apply(count / 2),
        at.apply(count - 1),
        nowAndAdvised.getFirst(),
        nowAndAdvised.getLast());
  }

  private static String gpus(ResourceRequest asked) {
    return asked.gpus() + " " + (asked.gpuType().isEmpty() ? "GPU" : asked.gpuType());
  }

  private static String outcome(Advice advice) {
    History history = advice.job().history();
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
    Backtest backtest = history.backtest();
    String killed = replayed(backtest.time(), "time limit") + replayed(backtest.memory(), "memory");
    long failures = history.failuresIn(advice.advised());
    String runs = Figures.count(history.ended().size(), "run");
    if (backtest.time().killed() + backtest.memory().killed() == 0) {
      return (history.ended().size() == 1
              ? "Under this advice, its one run would %shave failed."
                  .formatted(failures == 0 ? "not " : "")
              : "Under this advice, %s of %s would have failed.".formatted(failures, runs))
          + savings
          + killed;
    }
    return "These values are enough for %s of the %s so far, but a new run may need more."
            .formatted(history.ended().size() - failures, runs)
        + killed
        + savings;
  }

  /** A line on what advice would have done that knew only the runs before each. */
  private static String replayed(Backtest.Score cuts, String what) {
    return cuts.advised() == 0
        ? ""
        : "\nAdvice from each run's earlier runs alone would have cut the %s of %s, and killed %s."
            .formatted(
                what,
                Figures.count(cuts.advised(), "run"),
                cuts.killed() == 0 ? "none" : cuts.killed());
  }
}
