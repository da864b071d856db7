package jobstats.insight.assessment;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import jobstats.core.job.Job;
import jobstats.core.summary.Activity;
import jobstats.core.summary.Allotment;
import jobstats.core.summary.Channel;
import jobstats.core.summary.GpuDetail;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.IdleEnd;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.OtherMemory;
import jobstats.core.summary.Seen;
import jobstats.core.summary.Summary;
import jobstats.core.summary.Symptom;
import jobstats.core.summary.Traffic;

/** Makes summaries true to their jobs, by what only Slurm knows. */
final class Summaries {
  /** Princeton's epilog takes the present as the end of a job whose row is still open. */
  private static final int SLACK_SECONDS = 10;

  private Summaries() {}

  /**
   * How much of a summary's {@code seconds} is the row's own. Other writers summarise a resized
   * job's later row from the whole job's start, where Slurm records that.
   */
  static double ownShare(Job row, double seconds) {
    return row.resized() && seconds > (double) (row.span() + SLACK_SECONDS)
        ? (double) row.span() / seconds
        : 1;
  }

  /** The summary as it would be, had its writer known all that Slurm does. */
  static Summary corrected(Job row, Summary written) {
    Map<String, NodeUsage> nodes = Allotment.fitted(written.nodes(), row.allocation());
    if (!row.allocation().holdsFewerThan(written.gpusSeen())) {
      return ofOwnRun(row, written.withNodes(nodes));
    }
    // Nothing tells the job's own GPUs from the others.
    Map<String, NodeUsage> bare = new LinkedHashMap<>(nodes);
    bare.replaceAll((_, node) -> node.withGpus(Map.of()));
    Seen seen = written.seen();
    OptionalDouble cpuSeen = OptionalDouble.of(seen.cpu().orElse(1));
    Seen noGpus = new Seen(true, cpuSeen, OptionalDouble.of(0), seen.cpuSeconds());
    return ofOwnRun(
        row,
        new Summary(
            bare,
            written.seconds(),
            written.suspended(),
            written.gpus(),
            noGpus,
            Map.of(),
            IdleEnd.NONE,
            written.activity()));
  }

  /** Without a suspension, and without the rows before a resize. */
  private static Summary ofOwnRun(Job row, Summary summary) {
    double share = ownShare(row, (double) summary.seconds());
    if (share == 1 && (row.suspended() == 0 || summary.suspended() > 0)) {
      return summary;
    }
    // GPUs idle during a suspension. If leaving it out gives over 110%, it had no samples.
    double stretch = (double) row.span() / Math.max(1, row.runSeconds());
    boolean diluted =
        summary.nodes().values().stream()
            .flatMap(node -> node.gpus().values().stream())
            .allMatch(gpu -> gpu.utilization().orElse(0) * stretch <= 110);
    Map<String, NodeUsage> nodes = new LinkedHashMap<>();
    DoubleUnaryOperator load = mean -> diluted ? Math.min(100, mean * stretch) : mean;
    summary.nodes().forEach((name, node) -> nodes.put(name, corrected(node, share, load)));
    Seen seen = summary.seen();
    return new Summary(
        nodes,
        row.span(),
        row.suspended(),
        summary.gpus(),
        new Seen(seen.incomplete(), seen.cpu(), seen.gpu(), Map.of()),
        summary.symptoms(),
        IdleEnd.NONE,
        share == 1 ? summary.activity() : Activity.NONE);
  }

  private static NodeUsage corrected(NodeUsage node, double share, DoubleUnaryOperator load) {
    Map<String, GpuUsage> gpus = new TreeMap<>(node.gpus());
    gpus.replaceAll(
        (_, gpu) ->
            new GpuUsage(
                gpu.totalMemory(),
                gpu.usedMemory(),
                gpu.utilization().stream().map(load).findAny(),
                share == 1 ? gpu.stoppedAfter() : OptionalLong.empty(),
                gpu.faults(),
                gpu.details()));
    OptionalDouble seconds = node.cpuSeconds().stream().map(all -> all * share).findAny();
    return new NodeUsage(
        node.totalMemory(), node.usedMemory(), seconds, node.cpus(), gpus, node.otherMemory());
  }

  /** One summary for the rows of a resized job: the highest peaks, and the times added up. */
  static Summary joined(Job whole, List<Summary> rows) {
    Map<String, NodeUsage> nodes = new LinkedHashMap<>();
    Map<String, Double> coreSeconds = new HashMap<>();
    Map<String, Double> runSeconds = new HashMap<>();
    for (Summary row : rows) {
      double run = (double) (row.seconds() - row.suspended());
      for (Map.Entry<String, NodeUsage> entry : row.nodes().entrySet()) {
        String name = entry.getKey();
        double laterShare = run / Math.max(1, runSeconds.merge(name, run, Double::sum));
        coreSeconds.merge(
            name, entry.getValue().cpus().orElse(0) * row.countedSeconds(name), Double::sum);
        nodes.merge(name, entry.getValue(), (earlier, later) -> joined(earlier, later, laterShare));
      }
    }
    Map<String, Double> counted = new HashMap<>();
    nodes.forEach(
        (name, node) ->
            counted.put(name, coreSeconds.getOrDefault(name, 0.0) / node.cpus().orElse(1)));
    boolean incomplete =
        rows.stream().anyMatch(row -> row.seen().incomplete())
            || (double) rows.stream().mapToLong(Summary::seconds).sum()
                < Seen.ENOUGH * (double) whole.span();
    return new Summary(
        nodes,
        whole.span(),
        whole.suspended(),
        rows.stream().mapToInt(Summary::gpus).max().orElse(0),
        new Seen(incomplete, OptionalDouble.empty(), OptionalDouble.empty(), counted),
        symptoms(rows),
        IdleEnd.NONE,
        activity(rows));
  }

  private static Map<Symptom, Double> symptoms(List<Summary> rows) {
    Map<Symptom, Double> symptoms = new EnumMap<>(Symptom.class);
    for (Symptom symptom : Symptom.values()) {
      Function<Summary, OptionalDouble> value =
          row -> Stream.ofNullable(row.symptoms().get(symptom)).mapToDouble(it -> it).findAny();
      OptionalDouble joined =
          switch (symptom) {
            case SM, TENSOR -> mean(rows, value);
            case OOM_KILLS ->
                rows.stream()
                    .map(value)
                    .flatMapToDouble(OptionalDouble::stream)
                    .reduce(Double::sum);
            // These are not stored where they are small.
            default ->
                mean(rows, row -> OptionalDouble.of(value.apply(row).orElse(0))).stream()
                    .filter(mean -> mean >= 1)
                    .findAny();
          };
      joined.ifPresent(figure -> symptoms.put(symptom, figure));
    }
    return symptoms;
  }

  private static Activity activity(List<Summary> rows) {
    Map<String, Double> programs = new HashMap<>();
    Map<Channel, Traffic> traffic = new EnumMap<>(Channel.class);
    List<Summary> known =
        rows.stream().filter(row -> !row.activity().programs().isEmpty()).toList();
    double seconds = Math.max(1, known.stream().mapToDouble(Summary::seconds).sum());
    for (Summary row : rows) {
      row.activity()
          .programs()
          .forEach(
              (name, cores) ->
                  programs.merge(name, cores * (double) row.seconds() / seconds, Double::sum));
      row.activity()
          .traffic()
          .forEach((channel, some) -> traffic.merge(channel, some, Traffic::plus));
    }
    // The traffic is of the time that is known to have been alone.
    boolean seen = rows.stream().anyMatch(row -> row.activity().aloneShare().isPresent());
    return new Activity(
        Activity.busiest(programs),
        mean(rows, row -> row.activity().runningThreads()),
        traffic,
        seen
            ? mean(rows, row -> OptionalDouble.of(row.activity().aloneShare().orElse(0)))
            : OptionalDouble.empty());
  }

  /** Over the time of the rows that have the figure. */
  private static OptionalDouble mean(List<Summary> rows, Function<Summary, OptionalDouble> figure) {
    double sum = 0;
    double seconds = 0;
    for (Summary row : rows) {
      OptionalDouble value = figure.apply(row);
      sum += value.orElse(0) * (double) row.seconds();
      seconds += value.isPresent() ? (double) row.seconds() : 0;
    }
    return seconds > 0 ? OptionalDouble.of(sum / seconds) : OptionalDouble.empty();
  }

  private static NodeUsage joined(NodeUsage earlier, NodeUsage later, double laterShare) {
    Map<String, GpuUsage> gpus = new TreeMap<>(earlier.gpus());
    later.gpus().forEach((key, gpu) -> gpus.merge(key, gpu, (a, b) -> joined(a, b, laterShare)));
    OtherMemory before = earlier.otherMemory();
    OtherMemory after = later.otherMemory();
    return new NodeUsage(
        both(earlier.totalMemory(), later.totalMemory(), Math::max),
        both(earlier.usedMemory(), later.usedMemory(), Math::max),
        both(earlier.cpuSeconds(), later.cpuSeconds(), Double::sum),
        both(earlier.cpus(), later.cpus(), Math::max),
        gpus,
        new OtherMemory(
            Math.max(before.resident(), after.resident()),
            Math.max(before.hugePages(), after.hugePages()),
            Math.max(before.swap(), after.swap())));
  }

  /** A GPU that stopped in one row may have worked again in the next. */
  private static GpuUsage joined(GpuUsage earlier, GpuUsage later, double laterShare) {
    Map<String, Double> details = new TreeMap<>(GpuDetail.ORDER);
    details.putAll(earlier.details());
    later
        .details()
        .forEach(
            (name, value) ->
                details.merge(name, value, (a, b) -> GpuDetail.joined(name, a, b, laterShare)));
    return new GpuUsage(
        both(earlier.totalMemory(), later.totalMemory(), Math::max),
        both(earlier.usedMemory(), later.usedMemory(), Math::max),
        both(earlier.utilization(), later.utilization(), (x, y) -> x + (y - x) * laterShare),
        OptionalLong.empty(),
        earlier.faults().plus(later.faults()),
        details);
  }

  private static OptionalDouble both(
      OptionalDouble first, OptionalDouble second, DoubleBinaryOperator join) {
    return DoubleStream.concat(first.stream(), second.stream()).reduce(join);
  }
}
