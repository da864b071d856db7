package jobstats.cli.report;

import java.util.Map;
import jobstats.core.job.Job;
import jobstats.core.text.Figures;
import jobstats.insight.timeline.Sparkline;
import jobstats.insight.timeline.Timeline;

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

  static void without(Page page, String why) {
    page.heading("Timeline");
    page.paragraph("  ", why, Colour.PLAIN);
  }
}
