package jobstats.cli.live;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import jobstats.core.fault.Printable;
import jobstats.core.job.HostList;
import jobstats.core.text.Figures;
import jobstats.core.text.TextTable;
import jobstats.energy.gpu.Gres;
import jobstats.energy.gpu.Node;
import jobstats.insight.live.GpuHour;
import jobstats.insight.timeline.Sparkline;

/** Draws each GPU's last hour as a line. */
final class GpuGrid {
  private GpuGrid() {}

  /** The GPUs of {@code nodes} that are not among {@code gpus} get one line for each node. */
  static List<String> lines(List<GpuHour> gpus, List<Node> nodes, Sparkline sparkline) {
    SortedMap<String, List<GpuHour>> byNode = new TreeMap<>();
    gpus.forEach(
        gpu ->
            byNode
                .computeIfAbsent(HostList.shortName(gpu.place().node()), _ -> new ArrayList<>())
                .add(gpu));
    Map<String, Integer> counts = new HashMap<>();
    nodes.forEach(
        node ->
            counts.put(
                HostList.shortName(node.name()),
                node.gpus().stream().mapToInt(Gres::number).sum()));
    counts.values().removeIf(count -> count == 0);
    counts.keySet().forEach(node -> byNode.putIfAbsent(node, List.of()));
    if (byNode.isEmpty()) {
      return List.of("No job that matches has held a GPU in the last hour.");
    }

    TextTable table = new TextTable("llll");
    table.addSafe(
        "Node\tGPU\t an hour ago"
            + " ".repeat(GpuHour.MINUTES - 14)
            + "now\tHolders, the latest first");
    byNode.forEach(
        (node, own) -> {
          for (GpuHour gpu : own) {
            table.addSafe(
                String.join(
                    "\t",
                    Printable.of(node),
                    Printable.of(gpu.place().gpu()),
                    "[" + sparkline.line(gpu.load(), GpuHour.MINUTES) + "]",
                    holders(gpu)));
          }
          int rest = counts.getOrDefault(node, 0) - own.size();
          if (rest > 0) {
            table.add(
                node,
                "",
                " "
                    + Figures.count(rest, own.isEmpty() ? "GPU" : "more GPU")
                    + " with no samples of a job that you may see",
                "");
          }
        });
    return table.addSafe("\t\t " + sparkline.legend() + "\t").lines().toList();
  }

  private static String holders(GpuHour gpu) {
    return Printable.excerpt(
        gpu.holders().reversed().stream()
            .map(
                holder ->
                    holder.details().user()
                        + " "
                        + holder.job().label()
                        + (holder.job().running() ? "" : " (ended)"))
            .collect(Collectors.joining(", ")),
        80);
  }
}
