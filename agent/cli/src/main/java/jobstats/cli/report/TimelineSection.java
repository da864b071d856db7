package jobstats.cli.report;

import java.util.Map;
import java.util.Optional;
import jobstats.core.fault.Failure;
import jobstats.core.job.Job;
import jobstats.core.prometheus.Metrics;
import jobstats.core.text.Figures;
import jobstats.insight.timeline.Resource;
import jobstats.insight.timeline.Sparkline;
import jobstats.insight.timeline.Timeline;
import jobstats.insight.timeline.TrafficTimeline;

/** A sparkline for each resource, over all the job's nodes or GPUs. */
final class TimelineSection {
  private TimelineSection() {}

  static void write(Page page, Job job, Timeline timeline) {
    Sparkline sparkline = Sparkline.of(page.style().unicode());
    Map<String, String> lines = sparkline.lines(timeline, Meter.WIDE);
    if (lines.isEmpty()) {
      without(page, "Prometheus has no samples of this job. It keeps them for a limited time.");
      return;
    }
    page.heading("Timeline");
    lines.forEach((title, line) -> page.line(Meter.label(title) + line));
    page.line(
        Meter.label("")
            + " start"
            + Page.right(Figures.duration(job.span()), Meter.WIDE - "start".length()));
    page.line(page.paint(Colour.FAINT, Meter.label("") + " " + sparkline.legend()));
  }

  /** The same with the traffic of the job's nodes, both from {@code prometheus}. */
  static void write(Page page, Job job, Metrics prometheus) {
    Resource[] shown = {Resource.CPU, Resource.MEMORY, Resource.GPU, Resource.GPU_MEMORY};
    write(page, job, Timeline.fetch(prometheus, job, Meter.WIDE, shown));
    try {
      write(page, job, TrafficTimeline.fetch(prometheus, job, Meter.WIDE, Optional.empty()));
    } catch (Failure e) {
      page.paragraph(
          "  ",
          "Asking Prometheus for its I/O failed: " + Failure.reason(e).replace('\n', ' '),
          Colour.PLAIN);
    }
  }

  private static void write(Page page, Job job, TrafficTimeline traffic) {
    Map<String, String> lines = Sparkline.of(page.style().unicode()).lines(traffic, Meter.WIDE);
    if (lines.isEmpty()) {
      return;
    }
    page.line("");
    lines.forEach((title, line) -> page.line(Meter.label(title) + line));
    StringBuilder shared = new StringBuilder();
    for (int column = 0; column < Meter.WIDE; column++) {
      shared.append(traffic.isShared(column * traffic.size() / Meter.WIDE) ? '^' : ' ');
    }
    String legend = "each up to its peak";
    if (!shared.toString().isBlank()) {
      page.line(
          Meter.label(job.allocation().nodes() == 1 ? "Shared node" : "Shared nodes")
              + " "
              + shared.toString().stripTrailing());
      legend += "   ^ the node's, not only this job's";
    }
    page.line(page.paint(Colour.FAINT, Meter.label("") + " " + legend));
  }

  static void without(Page page, String why) {
    page.heading("Timeline");
    page.paragraph("  ", why, Colour.PLAIN);
  }
}
