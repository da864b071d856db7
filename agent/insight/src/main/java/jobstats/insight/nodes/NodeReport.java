package jobstats.insight.nodes;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import jobstats.core.job.HostList;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.core.text.FigureUnit;
import jobstats.core.text.Figures;
import jobstats.insight.table.Cell;
import jobstats.insight.table.Column;

/**
 * The answer of {@code jobstats nodes}.
 *
 * @param suspects the costliest first
 * @param notes sentences on what was compared, and what could not be
 */
public record NodeReport(List<SuspectNode> suspects, List<String> notes) {
  private static final int MANY = 5;

  static NodeReport of(
      Collection<SuspectNode> suspects,
      NodeRuns runs,
      NodeKinds kinds,
      Set<String> littleUsed,
      ZoneId zone) {
    Set<String> nodes = runs.nodes();
    List<String> notes = new ArrayList<>();
    notes.add(
        "This is from %s on %s, started between %s and %s."
            .formatted(
                Figures.count(runs.size(), "run"),
                Figures.count(nodes.size(), "node"),
                Figures.minute(runs.from(), zone),
                Figures.minute(runs.until(), zone)));
    if (runs.isFull()) {
      notes.add(
          "No more runs fit in memory, so some were left out, the earliest weeks first. Choose a"
              + " shorter period.");
    }
    kinds.groups().forEach(group -> notes.add(words(group)));
    long slow =
        suspects.stream().filter(one -> one.slowdown().isPresent() && !one.part().isGpu()).count();
    if (slow >= MANY) {
      notes.add(
          "As many as "
              + slow
              + " nodes are slow. If they are of an older make, give them a feature in slurm.conf,"
              + " and they will be compared among themselves.");
    }
    if (!littleUsed.isEmpty()) {
      notes.add("Too few runs could be compared to judge " + HostList.brief(littleUsed) + ".");
    }
    if (runs.unnamed() > 0) {
      notes.add(
          "Left out: %s with a name such as wrap or bash, which tells no workload."
              .formatted(Figures.count(runs.unnamed(), "run")));
    }
    Set<String> unknown =
        suspects.stream()
            .map(one -> one.part().node())
            .filter(node -> !kinds.isDescribed(node))
            .collect(Collectors.toSet());
    if (!unknown.isEmpty()) {
      notes.add(
          "Slurm does not describe "
              + HostList.brief(unknown)
              + " today, so older hardware cannot be ruled out.");
    }
    return new NodeReport(
        suspects.stream()
            .sorted(
                Comparator.comparingDouble(SuspectNode::coreHoursLost)
                    .reversed()
                    .thenComparing(one -> one.part().words()))
            .toList(),
        notes);
  }

  /** {@code reasons} is not among those for people, who get each as a sentence. */
  public static List<Column<SuspectNode>> columns() {
    return List.of(
        Column.ofText("node", "Node", one -> one.part().node()),
        new Column<SuspectNode>(
                "gpu", "GPU", one -> one.part().isGpu() ? Cell.of(one.part().gpu()) : Cell.UNKNOWN)
            .alignedLeft(),
        Column.of("runs", "Runs", FigureUnit.COUNT, one -> (double) one.runs()),
        Column.of("users", "Users", FigureUnit.COUNT, SuspectNode::users),
        new Column<>(
            "slowdown",
            "Slowdown",
            one ->
                one.slowdown().isPresent()
                    ? Cell.of(Figures.fixed(one.slowdown().getAsDouble(), 2))
                    : Cell.UNKNOWN),
        Column.of(
            "failed_runs",
            "Failed",
            FigureUnit.COUNT,
            one -> one.failedRuns() > 0 ? (double) one.failedRuns() : Double.NaN),
        Column.of("hours_lost", "Hours lost", FigureUnit.HOURS, SuspectNode::hoursLost),
        Column.of("core_hours_lost", "Core-hours", FigureUnit.HOURS, SuspectNode::coreHoursLost)
            .onPages("Core-hours lost"),
        Column.of("gpu_hours_lost", "GPU-hours", FigureUnit.HOURS, SuspectNode::gpuHoursLost)
            .onPages("GPU-hours lost"),
        Column.ofText("reasons", "", one -> String.join(" ", one.reasons())));
  }

  /** What to say in place of an empty table. */
  public static String noneFound() {
    return "No node or GPU was clearly slower, or failed more runs, than the others of its kind.";
  }

  /** The columns, with {@code slowdown} as a number and {@code reasons} as an array. */
  public Json json() {
    return Json.objects(
        suspects,
        one -> {
          Fields fields = Json.object();
          columns().forEach(column -> fields.put(column.name(), column.cell().apply(one).json()));
          return fields
              .putOrNull("slowdown", one.slowdown(), 2)
              .put("reasons", Json.array(one.reasons().stream().map(Json::of)));
        });
  }

  private static String words(NodeKinds.Group group) {
    return "The %s%s (%s) ran jobs %s %s than the rest as a group, as other hardware would, and are compared among themselves."
        .formatted(
            Figures.count(group.nodes().size(), "node"),
            group.label().isEmpty() ? "" : " " + group.label(),
            HostList.brief(group.nodes()),
            Figures.percent(100 * Math.abs(Math.expm1(group.gap()))),
            group.gap() > 0 ? "slower" : "faster");
  }
}
