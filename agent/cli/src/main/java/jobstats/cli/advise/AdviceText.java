package jobstats.cli.advise;

import java.util.List;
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

  /** {@code ending} is the diff of a script, or the lines to paste. */
  static String of(NamedAdvice named, QueueWaits waits, List<String> ending) {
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
      text.add(table(known) + "\n");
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
    StringJoiner killed = new StringJoiner(" and ");
    if (backtest.time().advised() > 0) {
      killed.add(backtest.time().killed() + " of " + backtest.time().advised() + " for time");
    }
    if (backtest.memory().advised() > 0) {
      killed.add(backtest.memory().killed() + " of " + backtest.memory().advised() + " for memory");
    }
    long failures = history.failuresIn(advice.advised());
    String runs = Figures.count(history.ended().size(), "run");
    if (backtest.time().killed() + backtest.memory().killed() == 0) {
      String record =
          "\nIts record: given before each of them, it would have killed " + killed + ".";
      return "Under this advice, %s of %s would have failed.".formatted(failures, runs)
          + savings
          + (killed.length() > 0 ? record : "");
    }
    return "These values are enough for %s of the %s so far, but a new run may need more."
            .formatted(history.ended().size() - failures, runs)
        + "\nSome did: advice that knew only the runs before each would have killed "
        + killed
        + "."
        + savings;
  }
}
