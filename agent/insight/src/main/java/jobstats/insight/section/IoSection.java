package jobstats.insight.section;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import jobstats.core.job.SlurmCounts;
import jobstats.core.json.Json;
import jobstats.core.summary.Activity;
import jobstats.core.text.FigureUnit;
import jobstats.core.text.Figures;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.diagnosis.Diagnosis;
import jobstats.insight.diagnosis.Waste;
import jobstats.insight.table.Column;

/** What a job read and wrote. That has something to say if it was fast, or much beside low use. */
final class IoSection {
  private static final double MUCH = 256 << 20;

  /** In bytes a second, on each node. */
  private static final double FAST = 5 << 20;

  private static final double MANY_OPERATIONS = 100_000;

  /** {@code seconds} is the time in which it was counted. */
  private record Line(
      String key,
      String title,
      double read,
      double written,
      double operations,
      double seconds,
      boolean network) {
    double bytes() {
      return read + written;
    }

    double rate() {
      return bytes() / seconds;
    }
  }

  private static final List<Column<Line>> COLUMNS =
      List.of(
          Column.ofText("source", "", Line::key),
          Column.ofText("title", "Through", Line::title).notInCsv(),
          Column.of("read_bytes", "Read", FigureUnit.BYTES, Line::read),
          Column.of("written_bytes", "Written", FigureUnit.BYTES, Line::written),
          Column.of("bytes_per_second", "Per Second", FigureUnit.BYTES, Line::rate),
          Column.of(
              "metadata_operations",
              "Metadata Operations",
              FigureUnit.COUNT,
              line -> Section.known(line.operations())));

  private IoSection() {}

  static Optional<Section> of(Diagnosis diagnosis) {
    Assessment job = diagnosis.job();
    SlurmCounts counts = job.attempt().counts();
    Activity activity = job.activity();
    double seconds = (double) job.job().runSeconds();
    double alone = activity.aloneShare().orElse(1);
    List<Line> lines = new ArrayList<>();
    // Slurm counts a step at its end, so a running job's sum would lack the most of it.
    boolean counted = counts.readBytes() + counts.writtenBytes() > 0 && !job.job().running();
    if (counted) {
      lines.add(
          new Line(
              "processes",
              "All processes",
              counts.readBytes(),
              counts.writtenBytes(),
              0,
              seconds,
              false));
    }
    new TreeMap<>(activity.traffic())
        .forEach(
            (channel, traffic) ->
                lines.add(
                    new Line(
                        channel.key(),
                        channel.title(),
                        traffic.read(),
                        traffic.written(),
                        traffic.operations(),
                        alone * seconds,
                        channel.isNetwork())));
    if (lines.isEmpty()) {
      return Optional.empty();
    }
    boolean wasteful = diagnosis.waste() != Waste.NONE;
    double fast = FAST * job.job().allocation().nodes();
    // A parallel program's messages are no news.
    boolean notable =
        diagnosis.rules().stream().anyMatch(rule -> rule.groups().contains("files"))
            || lines.stream()
                .anyMatch(
                    line ->
                        wasteful
                            ? line.bytes() >= MUCH || line.operations() >= MANY_OPERATIONS
                            : line.bytes() >= MUCH && line.rate() >= fast && !line.network());
    Section section = Section.of("io", "I/O", notable, COLUMNS, lines);
    if (counted) {
      section =
          section.remarking(
              "The processes' bytes are Slurm's count, with cached files and pipes. It is a lower"
                  + " bound: what a step moved after Slurm's last look at it is missing.");
    }
    return Optional.of(
        activity.traffic().isEmpty()
            ? section.with("alone_percent", Json.Word.NULL)
            : section
                .with("alone_percent", Json.of(100 * alone, 1))
                .remarking(
                    "File systems, disks and networks are counted for whole nodes, and only while"
                        + " the job had them alone: "
                        + Figures.percent(100 * alone)
                        + " of its time."));
  }
}
