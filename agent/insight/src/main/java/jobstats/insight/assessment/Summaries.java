package jobstats.insight.assessment;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import jobstats.core.job.Job;
import jobstats.core.summary.Allotment;
import jobstats.core.summary.GpuUsage;
import jobstats.core.summary.IdleEnd;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.Seen;
import jobstats.core.summary.Summary;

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
    bare.replaceAll(
        (_, node) ->
            new NodeUsage(
                node.totalMemory(), node.usedMemory(), node.cpuSeconds(), node.cpus(), Map.of()));
    Seen seen = written.seen();
    OptionalDouble cpuSeen = OptionalDouble.of(seen.cpu().orElse(1));
    Seen noGpus = new Seen(true, cpuSeen, OptionalDouble.of(0), seen.cpuSeconds());
    return ofOwnRun(
        row, new Summary(bare, written.seconds(), written.suspended(), written.gpus(), noGpus));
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
        IdleEnd.NONE);
  }

  private static NodeUsage corrected(NodeUsage node, double share, DoubleUnaryOperator load) {
    Map<String, GpuUsage> gpus = new TreeMap<>(node.gpus());
    gpus.replaceAll(
        (_, gpu) ->
            new GpuUsage(
                gpu.totalMemory(),
                gpu.usedMemory(),
                gpu.utilization().stream().map(load).findAny()));
    OptionalDouble seconds = node.cpuSeconds().stream().map(all -> all * share).findAny();
    return new NodeUsage(node.totalMemory(), node.usedMemory(), seconds, node.cpus(), gpus);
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
        new Seen(incomplete, OptionalDouble.empty(), OptionalDouble.empty(), counted));
  }

  private static NodeUsage joined(NodeUsage earlier, NodeUsage later, double laterShare) {
    Map<String, GpuUsage> gpus = new TreeMap<>(earlier.gpus());
    BinaryOperator<GpuUsage> join =
        (a, b) ->
            new GpuUsage(
                both(a.totalMemory(), b.totalMemory(), Math::max),
                both(a.usedMemory(), b.usedMemory(), Math::max),
                both(a.utilization(), b.utilization(), (x, y) -> x + (y - x) * laterShare));
    later.gpus().forEach((key, gpu) -> gpus.merge(key, gpu, join));
    return new NodeUsage(
        both(earlier.totalMemory(), later.totalMemory(), Math::max),
        both(earlier.usedMemory(), later.usedMemory(), Math::max),
        both(earlier.cpuSeconds(), later.cpuSeconds(), Double::sum),
        both(earlier.cpus(), later.cpus(), Math::max),
        gpus);
  }

  private static OptionalDouble both(
      OptionalDouble first, OptionalDouble second, DoubleBinaryOperator join) {
    return DoubleStream.concat(first.stream(), second.stream()).reduce(join);
  }
}
