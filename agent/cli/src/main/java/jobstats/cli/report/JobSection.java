package jobstats.cli.report;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import jobstats.core.job.Allocation;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.core.job.JobDetails;
import jobstats.core.job.JobState;
import jobstats.core.process.Getent;
import jobstats.core.text.Figures;
import jobstats.insight.assessment.EndReason;

/** What Slurm knows of the job. */
final class JobSection {
  private JobSection() {}

  static void write(Page page, Attempt attempt, Optional<JobState> endInQueue) {
    Job job = attempt.job();
    JobDetails details = attempt.details();
    Allocation allocation = job.allocation();
    page.heading("Slurm Job Statistics");
    page.field("Job ID", job.label(), Colour.BOLD);
    owner(page, details);
    page.field("State", attempt.state().name(), colour(attempt.state()));
    EndReason.of(attempt, Getent::name).ifPresent(words -> page.field("Ended", words));
    endInQueue.ifPresent(end -> then(page, end.name()));
    page.field("Nodes", Integer.toString(allocation.nodes()));
    page.field("CPU Cores", allocation.cpus() > 0 ? Integer.toString(allocation.cpus()) : "");
    page.field("CPU Memory", memory(attempt));
    if (allocation.usesGpu()) {
      page.field("GPUs", gpus(allocation));
    }
    if (attempt.rows().size() > 1) {
      Allocation last = attempt.rows().getLast().job().allocation();
      String times = Figures.count(attempt.rows().size() - 1, "time");
      String size =
          Figures.count(last.nodes(), "node") + " and " + Figures.count(last.cpus(), "core");
      page.field("Resized", times + ", last to " + size);
    }
    place(page, attempt);
    page.field("Start Time", time(job.start(), page.style().zone()));
    attempt.waited().ifPresent(seconds -> page.field("Queue Wait", Figures.duration(seconds)));
    page.field(
        "Run Time",
        Figures.duration(job.runSeconds())
            + (attempt.isRunaway()
                ? " (its end is unknown)"
                : job.running() ? " (in progress)" : ""));
    if (job.suspended() > 0) {
      page.field("Suspended", Figures.duration(job.suspended()) + ", which is not run time");
    }
    OptionalLong limit = details.timeLimit();
    page.field(
        "Time Limit", limit.isPresent() ? Figures.duration(limit.getAsLong()) : "none of its own");
  }

  /** How a requeued job ended before it could run again. */
  static void then(Page page, String end) {
    page.field("Then", end + " while back in the queue");
  }

  static void owner(Page page, JobDetails details) {
    page.field("User/Account", pair(details.user(), details.account()));
    page.field("Job Name", details.name());
  }

  static void place(Page page, Attempt attempt) {
    page.field("QOS/Partition", pair(attempt.details().qos(), attempt.details().partition()));
    page.field("Cluster", attempt.job().cluster());
  }

  static Colour colour(JobState state) {
    return state.isFailure() ? Colour.BAD : Colour.PLAIN;
  }

  /** Such as {@code Fri Mar 4, 2022 at 1:56 AM}, without the locale data that a formatter loads. */
  static String time(long epochSecond, ZoneId zone) {
    ZonedDateTime time = Instant.ofEpochSecond(epochSecond).atZone(zone);
    String day = shortName(time.getDayOfWeek().name()) + " " + shortName(time.getMonth().name());
    String date = day + " " + time.getDayOfMonth() + ", " + time.getYear();
    int hour = (time.getHour() + 11) % 12 + 1;
    String minute = (time.getMinute() < 10 ? ":0" : ":") + time.getMinute();
    return date + " at " + hour + minute + (time.getHour() < 12 ? " AM" : " PM");
  }

  private static String shortName(String name) {
    return name.charAt(0) + name.substring(1, 3).toLowerCase(Locale.ROOT);
  }

  private static String pair(String first, String second) {
    return (first.isEmpty() ? "unknown" : first) + "/" + (second.isEmpty() ? "none" : second);
  }

  private static String memory(Attempt attempt) {
    if (attempt.memory().isEmpty()) {
      return "";
    }
    double bytes = attempt.memory().getAsDouble();
    int cores = attempt.job().allocation().cpus();
    return Figures.size(bytes)
        + (cores > 1 ? " (" + Figures.size(bytes / cores) + " per CPU-core)" : "");
  }

  private static String gpus(Allocation allocation) {
    if (allocation.gpus() == 0) {
      return "shared";
    }
    String types = String.join(", ", allocation.gpuTypes().keySet());
    return allocation.gpus() + (types.isEmpty() ? "" : " (" + types + ")");
  }
}
