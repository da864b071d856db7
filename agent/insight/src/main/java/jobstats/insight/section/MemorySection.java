package jobstats.insight.section;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;
import jobstats.core.summary.NodeUsage;
import jobstats.core.summary.OtherMemory;
import jobstats.core.summary.Summary;
import jobstats.core.text.FigureUnit;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.diagnosis.JobGpu;
import jobstats.insight.table.Column;

/** The memory that the meter leaves out, of the nodes that needed the most. */
final class MemorySection {
  /** So much of a node's allocation changes what the meter seems to say. */
  private static final double NOTABLE_SHARE = 0.1;

  private record Line(String name, NodeUsage node) {
    OtherMemory other() {
      return node.otherMemory();
    }

    double used() {
      return node.usedMemory().orElse(Double.NaN);
    }

    double resident() {
      return Math.max(node.usedMemory().orElse(0), other().resident());
    }

    boolean isNotable() {
      return DoubleStream.of(resident() - used(), other().swap(), other().hugePages())
          .anyMatch(bytes -> bytes > NOTABLE_SHARE * node.totalMemory().orElse(0));
    }
  }

  private static final List<Column<Line>> COLUMNS =
      List.of(
          Column.ofText("node", "Node", Line::name),
          Column.of("used_bytes", "In the Meter", FigureUnit.BYTES, Line::used),
          Column.of("resident_bytes", "Needed", FigureUnit.BYTES, Line::resident),
          Column.of(
              "huge_page_bytes",
              "Huge Pages",
              FigureUnit.BYTES,
              line -> Section.known(line.other().hugePages())),
          Column.of(
              "swap_bytes", "Swap", FigureUnit.BYTES, line -> Section.known(line.other().swap())));

  private MemorySection() {}

  static Optional<Section> of(Assessment job, int most) {
    List<Line> lines =
        job.summary().map(Summary::nodes).orElse(Map.of()).entrySet().stream()
            .map(node -> new Line(node.getKey(), node.getValue()))
            .filter(line -> !line.other().equals(OtherMemory.NONE))
            .sorted(
                Comparator.comparingDouble(Line::resident)
                    .reversed()
                    .thenComparing(Line::name, JobGpu.NAME_ORDER))
            .toList();
    return lines.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Section.of(
                    "other_memory",
                    "Other Memory",
                    lines.stream().anyMatch(Line::isNotable),
                    COLUMNS,
                    lines)
                .cutTo(most, "node")
                .remarking(
                    "These are peaks. What is needed includes mapped files, locked pages, the"
                        + " kernel's memory, huge pages and swap."));
  }
}
