package jobstats.cli.report;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jobstats.core.job.Job;
import jobstats.core.text.Figures;
import jobstats.insight.assessment.Share;
import jobstats.insight.timeline.Curve;
import jobstats.insight.timeline.Resource;
import jobstats.insight.timeline.Timeline;

/** A sparkline for each resource, over all the job's nodes or GPUs. */
final class TimelineSection {
  private static final String BLOCKS = "_▁▂▃▄▅▆▇█";
  private static final String ASCII = "_.:-=+*%#";
  private static final double IDLE_PERCENT = 0.5;

  private TimelineSection() {}

  static void write(Page page, Job job, Timeline timeline) {
    Map<String, List<Optional<Share>>> rows = new LinkedHashMap<>();
    rows.put(
        "CPU utilization",
        shares(
            timeline, Resource.CPU, job.allocation().cpus() / (double) job.allocation().nodes()));
    rows.put(
        "CPU memory usage",
        shares(
            timeline,
            Resource.MEMORY,
            job.allocation().memory().orElse(0) / job.allocation().nodes()));
    rows.put("GPU utilization", shares(timeline, Resource.GPU, 0));
    rows.put("GPU memory usage", shares(timeline, Resource.GPU_MEMORY, 0));
    rows.values().removeIf(shares -> shares.stream().allMatch(Optional::isEmpty));
    if (rows.isEmpty()) {
      without(page, "Prometheus has no samples of this job. It keeps them for a limited time.");
      return;
    }
    page.heading("Timeline");
    String marks = page.look().unicode() ? BLOCKS : ASCII;
    rows.forEach(
        (name, shares) -> {
          StringBuilder line = new StringBuilder();
          for (int column = 0; column < Meter.WIDE; column++) {
            line.append(
                shares
                    .get(column * shares.size() / Meter.WIDE)
                    .map(share -> mark(share, marks))
                    .orElse(' '));
          }
          double most =
              shares.stream().flatMap(Optional::stream).mapToDouble(Share::percent).max().orElse(0);
          page.line(Meter.label(name) + "[" + line + "] max " + Figures.percent(most));
        });
    page.line(
        Meter.label("")
            + " start"
            + Page.right(Figures.duration(job.span()), Meter.WIDE - "start".length()));
    page.line(
        page.paint(
            Ink.FAINT,
            Meter.label("") + " _ idle   " + marks.substring(1) + " up to 100%   blank: no data"));
  }

  static void without(Page page, String why) {
    page.heading("Timeline");
    page.paragraph("  ", why, Ink.PLAIN);
  }

  /** Any use at all stands above idle, so that a short burst in a long job shows. */
  private static char mark(Share share, String marks) {
    int levels = marks.length() - 1;
    return marks.charAt(
        share.percent() < IDLE_PERCENT
            ? 0
            : Math.clamp(Math.round(share.percent() * levels / 100), 1, levels));
  }

  /** A load's mean and a memory's peak, as in the meters. */
  private static List<Optional<Share>> shares(
      Timeline timeline, Resource resource, double usualCapacity) {
    Collection<Curve> curves = timeline.curves(resource).values();
    List<Optional<Share>> shares = new ArrayList<>();
    for (int i = 0; i < timeline.size(); i++) {
      Optional<Share> sum = Optional.empty();
      for (Curve curve : curves) {
        double used = resource.hasMean() ? curve.mean(i) : curve.peak(i);
        sum = Share.sum(sum, Share.of(used, curve.capacity().orElse(usualCapacity)));
      }
      shares.add(sum);
    }
    return shares;
  }
}
