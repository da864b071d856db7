package jobstats.insight.section;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import jobstats.core.accounting.Detail;
import jobstats.insight.diagnosis.Diagnosis;

/** Chooses what can be said of a job beyond its meters and notes. */
public final class Sections {
  /** What a job must have been read with. */
  public static final Set<Detail> DETAILS = Set.copyOf(Detail.plus(Detail.REPORTED, Detail.STEPS));

  private static final int MOST_ROWS = 16;

  private Sections() {}

  /**
   * All for which the job has data, in their order.
   *
   * @param everyRow whether a wide job's nodes and GPUs are all listed
   */
  public static List<Section> of(Diagnosis job, boolean everyRow) {
    int most = everyRow ? Integer.MAX_VALUE : MOST_ROWS;
    return Stream.of(
            StepSection.of(job.job().attempt()),
            ProgramSection.of(job),
            IoSection.of(job),
            MemorySection.of(job.job(), most),
            GpuSections.faults(job.gpus(), most),
            GpuSections.details(job.gpus(), most))
        .flatMap(Optional::stream)
        .toList();
  }
}
