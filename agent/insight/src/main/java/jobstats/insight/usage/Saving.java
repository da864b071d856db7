package jobstats.insight.usage;

import jobstats.core.fault.Printable;
import jobstats.core.text.Figures;
import jobstats.insight.diagnosis.Waste;

/**
 * One user's jobs that wasted hours for one reason.
 *
 * @param example the id of the most wasteful
 * @param exampleWaste that job's, in core-hours
 */
public record Saving(
    String user,
    Waste waste,
    long jobs,
    double coreHours,
    double gpuHours,
    String example,
    double exampleWaste) {
  Saving plus(Saving other) {
    Saving worse = other.exampleWaste > exampleWaste ? other : this;
    return new Saving(
        user,
        waste,
        jobs + other.jobs,
        coreHours + other.coreHours,
        gpuHours + other.gpuHours,
        worse.example,
        worse.exampleWaste);
  }

  public String words() {
    return extent() + " `" + command() + "` shows the worst.";
  }

  /** A sentence on whose jobs wasted how much. */
  public String extent() {
    String hours = gpuHours > 0 ? Figures.amount(gpuHours) + " GPU-hours and " : "";
    return "%s of %s %s, and wasted %s%s core-hours."
        .formatted(
            Figures.count(jobs, "job"),
            Printable.of(user),
            waste.words,
            hours,
            Figures.amount(coreHours));
  }

  public String command() {
    return "jobstats " + Printable.of(example);
  }
}
