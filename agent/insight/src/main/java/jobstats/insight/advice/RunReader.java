package jobstats.insight.advice;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobRecord;
import jobstats.core.accounting.JobRepository;
import jobstats.core.accounting.JobScope;
import jobstats.core.job.JobDetails;
import jobstats.core.job.JobId;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.assessment.Effort;
import jobstats.insight.diagnosis.Diagnoses;
import jobstats.insight.workload.Workload;
import jobstats.insight.workload.WorkloadJobs;
import jobstats.insight.workload.Workloads;

/** Reads jobs as runs to learn from. Each method asks its source once. */
public record RunReader(JobRepository source, Assessments assessments, Diagnoses diagnoses) {
  /** The runs of the workloads of some jobs, from some time before the second {@code since}. */
  public Map<Workload, History> ofWorkloads(Collection<JobDetails> examples, long since) {
    Workloads workloads = diagnoses.workloads();
    return read(
        sink -> new WorkloadJobs(source, workloads).forEach(examples, since, details(), sink),
        workloads::of);
  }

  History ofArray(JobId array) {
    JobQuery query = JobQuery.of(JobScope.ALL).withIds(List.of(array));
    return read(sink -> source.forEach(query, details(), sink), _ -> Optional.of(array))
        .getOrDefault(array, History.NONE);
  }

  private Set<Detail> details() {
    Set<Detail> listed = Detail.plus(Detail.LISTED, Detail.USER_ID, Detail.SUBMISSION);
    return assessments.prometheus().config().isOff() ? Detail.plus(listed, Detail.COUNTS) : listed;
  }

  private <K> Map<K, History> read(
      Consumer<Consumer<JobRecord>> jobs, Function<JobDetails, Optional<K>> key) {
    Map<K, List<PastRun>> runs = new HashMap<>();
    Map<K, Integer> waiting = new HashMap<>();
    assessments
        .withoutEnergy()
        .forEach(
            sink ->
                jobs.accept(
                    job -> {
                      if (job.hasStarted()) {
                        sink.accept(job);
                      }
                      if (job.isWaiting()) {
                        key.apply(job.details())
                            .ifPresent(own -> waiting.merge(own, 1, Integer::sum));
                      }
                    }),
            JobRecord::attempts,
            assessments.prometheus().config().isOff() ? Effort.STORED : Effort.STORED_OR_COUNTED,
            some ->
                some.stream()
                    .flatMap(
                        job ->
                            key
                                .apply(job.details())
                                .map(own -> Map.entry(own, PastRun.of(diagnoses.of(job))))
                                .stream())
                    .toList(),
            some ->
                some.forEach(
                    one ->
                        runs.computeIfAbsent(one.getKey(), _ -> new ArrayList<>())
                            .add(one.getValue())));
    Map<K, History> histories = new HashMap<>();
    runs.forEach((own, all) -> histories.put(own, new History(all, waiting.getOrDefault(own, 0))));
    return histories;
  }
}
