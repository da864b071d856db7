package jobstats.cli.advise;

import java.nio.file.Path;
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

  /** {@code advice} is empty if the script has never run. */
  static String of(
      String name, Optional<Advice> advice, QueueWaits waits, Path file, List<String> diff) {
    StringJoiner text = new StringJoiner("\n", "", "\n");
    List<PastRun> runs = advice.map(known -> known.job().history().ended()).orElse(List.of());
    if (!runs.isEmpty()) {
      Advice known = advice.orElseThrow();
      String states = JobState.counted(runs.stream().map(PastRun::state));
      text.add(
          Printable.quoted(name)
              + " has "
              + Figures.count(runs.size(), "earlier run")
              + ": "
              + states
              + ".\n");
      text.add(table(known) + "\n");
      known.sentences().forEach(remark -> text.add(Printable.of(remark)));
      text.add(diff.isEmpty() ? "Nothing is to be changed." : outcome(known));
      waits.words().ifPresent(text::add);
    }
    shortfall(name, advice).ifPresent(text::add);
    if (!diff.isEmpty()) {
      String path = Printable.of(file.toString());
      text.add("\n--- " + path).add("+++ " + path);
      diff.stream().map(Printable::keepingTabs).forEach(text::add);
    }
    return text.toString();
  }

  /** A sentence, unless enough runs are known. */
  static Optional<String> shortfall(String name, Optional<Advice> advice) {
    History history = advice.map(known -> known.job().history()).orElse(new History(List.of(), 0));
    long runs = history.informativeRuns();
    if (history.ended().isEmpty()) {
      return Optional.of(
          "Too little history: you have no earlier runs of "
              + Printable.quoted(name)
              + " in the last year. If its jobs have another name, give that with -J.");
    }
    return runs >= Advice.FEW_RUNS
        ? Optional.empty()
        : Optional.of(
            runs == 0
                ? "Too little history to ask for less: no run has completed after five minutes or"
                    + " more."
                : "Too little history for more than a cautious step: it rests on "
                    + Figures.count(runs, "run")
                    + ".");
  }

  private static TextTable table(Advice advice) {
    History history = advice.job().history();
    TextTable table =
        new TextTable("lrrrrrr").add("", "Runs", "Least", "Median", "Most", "Now", "Advised");
    DoubleFunction<String> time = seconds -> seconds > 0 ? Figures.duration((long) seconds) : "-";
    DoubleFunction<String> size = bytes -> bytes > 0 ? Figures.size(bytes) : "-";
    List<ResourceRequest> both = List.of(advice.job().current(), advice.advised());
    row(table, "Time", history.seconds(), time, both, one -> time.apply((double) one.seconds()));
    row(table, "Memory per node", history.peaks(), size, both, one -> size.apply(one.bytes()));
    row(table, "Cores", history.busyCores(), Figures::brief, both, one -> "" + one.cpus());
    if (both.getFirst().gpus() > 0) {
      row(table, "GPU memory", history.gpuPeaks(), size, both, AdviceText::gpus);
    }
    return table;
  }

  private static void row(
      TextTable table,
      String title,
      double[] ascending,
      DoubleFunction<String> spelling,
      List<ResourceRequest> nowAndAdvised,
      Function<ResourceRequest, String> request) {
    int count = ascending.length;
    IntFunction<String> at = index -> count == 0 ? "-" : spelling.apply(ascending[index]);
    table.add(
        title,
        Integer.toString(count),
        at.apply(0),
        at.apply(count / 2),
        at.apply(count - 1),
        request.apply(nowAndAdvised.getFirst()),
        request.apply(nowAndAdvised.getLast()));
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
    StringJoiner killed =
        new StringJoiner(
                " and ", "\nIts record: given before each of them, it would have killed ", ".")
            .setEmptyValue("");
    if (backtest.time().advised() > 0) {
      killed.add(backtest.time().killed() + " of " + backtest.time().advised() + " for time");
    }
    if (backtest.memory().advised() > 0) {
      killed.add(backtest.memory().killed() + " of " + backtest.memory().advised() + " for memory");
    }
    return "Under this advice, "
        + history.failuresIn(advice.advised())
        + " of "
        + Figures.count(history.ended().size(), "run")
        + " would have failed."
        + savings
        + killed;
  }
}
