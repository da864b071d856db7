package jobstats.insight.assessment;

import java.util.Optional;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobState;
import jobstats.core.job.Row;
import jobstats.core.job.SlurmCounts;
import jobstats.core.text.Figures;

/** What Slurm's own counts prove of a job. A count that may lack much of the work is unknown. */
public record CountedUse(Attempt attempt, SlurmCounts counts) {
  /** What a summary has, and these counts lack. It ends a sentence. */
  public static final String EXACT_ADDS =
      "exact figures would add each node and GPU, running and killed jobs, memory without page"
          + " cache, and when a job stood still.";

  /** The one line of a command that has nothing but these counts. */
  public static final String NOTE = "these figures are Slurm's own counts; " + EXACT_ADDS;

  /** A count of so many percent cannot lack much. */
  private static final double NEARLY_ALL = 90;

  /** In a shorter job, the steps cannot but be brief. */
  private static final long SHORT_JOB_SECONDS = 300;

  /** A sentence on the part of some work that rests on these counts, such as "3 of 5 runs". */
  public static String noteOn(String part) {
    return "For " + part + ", the use is from Slurm's own counts; " + EXACT_ADDS;
  }

  /** Slurm counts a step only once it has ended. */
  boolean exists() {
    return !attempt.job().running()
        && !attempt.isOneOfSeveralSizes()
        && counts.cpuSeconds() + counts.peakBytes() > 0;
  }

  Efficiency efficiency() {
    if (!exists()) {
      return Efficiency.UNKNOWN;
    }
    double gpuPercent = 100.0 * attempt.job().allocation().gpus();
    return new Efficiency(
        proven(cpu(), cpuGap().isPresent()),
        proven(memory(), memoryGap().isPresent()),
        proven(
            Share.of(Math.min(counts.gpuLoad(), gpuPercent), gpuPercent),
            counts.gaps().outsideSrun()),
        Optional.empty());
  }

  /** Whether the counts are of all its work, and so can show that it used little. */
  public boolean isWhole() {
    return attempt.state() == JobState.COMPLETED && cpuGap().isEmpty();
  }

  /** The most memory that the counts allow for. */
  public double mostBytes() {
    return counts.peakBytes() + counts.gaps().extraBytes();
  }

  /** Sentences on the counts that are withheld, each after a space. */
  String caveats() {
    Efficiency shown = efficiency();
    return cpuGap()
            .filter(_ -> shown.cpu().isEmpty())
            .map(
                why ->
                    " Its CPU time is not known, as %s; Slurm counted %s."
                        .formatted(why, Figures.duration(Math.round(counts.cpuSeconds()))))
            .orElse("")
        + memoryGap()
            .filter(_ -> shown.memory().isEmpty())
            .map(
                why ->
                    " Its memory is not known, as %s; Slurm saw %s."
                        .formatted(why, Figures.size(counts.peakBytes())))
            .orElse(
                counts.gaps().briefSteps() ? " Slurm may have missed so short a job's peak." : "");
  }

  private Optional<Share> cpu() {
    double coreSeconds = 0;
    for (Row row : attempt.rows()) {
      coreSeconds += (double) row.job().allocation().cpus() * row.job().runSeconds();
    }
    return Share.of(counts.cpuSeconds(), coreSeconds);
  }

  private Optional<Share> memory() {
    return Share.of(counts.peakBytes(), attempt.memory().orElse(0));
  }

  private Optional<String> cpuGap() {
    return counts.gaps().killed() || !attempt.state().isOwnExit()
        ? Optional.of("Slurm can lose that of processes that are killed")
        : outsideSrun();
  }

  private Optional<String> memoryGap() {
    if (counts.gaps().outOfMemory() || attempt.state() == JobState.OUT_OF_MEMORY) {
      return Optional.of("it ran out of memory between two of Slurm's polls");
    }
    return counts.gaps().briefSteps() && attempt.job().runSeconds() >= SHORT_JOB_SECONDS
        ? Optional.of("its steps were too short for Slurm's polls")
        : outsideSrun();
  }

  private Optional<String> outsideSrun() {
    return Optional.of("Slurm does not count what runs on the other nodes without srun")
        .filter(_ -> counts.gaps().outsideSrun());
  }

  /** Slurm's 0 is unknown. */
  private static Optional<Share> proven(Optional<Share> share, boolean mayLack) {
    return share.filter(own -> own.used() > 0 && (!mayLack || own.percent() >= NEARLY_ALL));
  }
}
