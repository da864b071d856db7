package jobstats.insight.advice;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobQuery;
import jobstats.core.accounting.JobRecord;
import jobstats.core.accounting.JobRepository;
import jobstats.core.accounting.JobScope;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobDetails;
import jobstats.core.job.JobId;
import jobstats.core.js1.Js1;
import jobstats.core.process.SideTasks;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.assessment.Effort;
import jobstats.insight.diagnosis.Diagnoses;
import jobstats.insight.workload.Workload;
import jobstats.insight.workload.WorkloadJobs;
import jobstats.insight.workload.Workloads;

/** Reads jobs as runs to learn from. */
public record RunReader(JobRepository source, Assessments assessments, Diagnoses diagnoses) {
  private static final Comparator<Attempt> BY_SUBMISSION =
      Comparator.comparingLong((Attempt one) -> one.details().submission().time())
          .thenComparingLong(one -> one.job().start());

  private record Submitted(long rawId, long submitted) {}

  private record Found<K>(K key, Attempt attempt, PastRun run) {}

  /**
   * The runs of the workloads of some jobs, from some time before the second {@code since}. Those
   * without one job name come with their user's record, as all that user's jobs are read for them.
   */
  Map<Workload, WorkloadRuns> ofWorkloads(Collection<JobDetails> examples, long since) {
    Workloads workloads = diagnoses.workloads();
    Namesakes namesakes = new Namesakes();
    TrackRecord record = new TrackRecord();
    boolean readsAll =
        examples.stream()
            .flatMap(job -> workloads.of(job).stream())
            .anyMatch(own -> !own.kind().hasOneName());
    long recent = now() - TrackRecord.SPAN.toSeconds();
    BiConsumer<Workload, JobRecord> seen =
        (workload, job) -> {
          namesakes.add(workload);
          if (readsAll && (!job.hasEnded() || job.lines().getLast().end() >= recent)) {
            record.add(workload, job);
          }
        };
    return withKills(
        record,
        namesakes.mark(
            read(
                sink ->
                    new WorkloadJobs(source, workloads)
                        .forEach(examples, since, details(), sink, seen),
                (_, job) -> workloads.of(job))));
  }

  Optional<WorkloadRuns> ofArray(JobId array) {
    JobQuery query = JobQuery.of(JobScope.ALL).withIds(List.of(array));
    return Optional.ofNullable(
        read(sink -> source.forEach(query, details(), sink), (_, _) -> Optional.of(array))
            .get(array));
  }

  /**
   * One user's workloads that have {@code name}, or a job of that name. One query reads all the
   * user's recent jobs, which their record needs too, and another at the same time the older ones
   * of that name.
   */
  public Map<Workload, WorkloadRuns> named(String user, String name) {
    Workloads workloads = diagnoses.workloads();
    Predicate<Workload> called = workloads.called(name);
    JobScope scope = JobScope.ofUser(user);
    Namesakes namesakes = new Namesakes();
    Function<JobDetails, Optional<Workload>> key =
        own ->
            workloads
                .of(own)
                .map(namesakes::add)
                .filter(workload -> own.name().equals(name) || called.test(workload))
                .filter(workload -> scope.includes(workload.uid(), own.user(), "", ""));
    long boundary = now() - TrackRecord.SPAN.toSeconds();
    JobQuery older = JobQuery.of(scope).named(Set.of(name)).between(boundary, boundary);
    TrackRecord record = new TrackRecord();
    Set<Submitted> seen = new HashSet<>();
    return withKills(
        record,
        namesakes.mark(
            read(
                sink -> {
                  Consumer<JobRecord> once =
                      job -> {
                        if (key.apply(job.details()).isPresent()
                            && seen.add(new Submitted(job.rawId(), job.submitted()))) {
                          sink.accept(job);
                        }
                      };
                  inTurn(
                      recent ->
                          source.history(
                              JobQuery.of(scope).since(now()),
                              TrackRecord.SPAN,
                              wideDetails(),
                              recent),
                      once.andThen(recording(record)),
                      old ->
                          source.history(
                              older, WorkloadJobs.REACH.minus(TrackRecord.SPAN), details(), old),
                      once);
                },
                (_, job) -> key.apply(job))));
  }

  /**
   * The workloads of those of the query's jobs that are {@code wanted}, with no run from outside
   * it.
   */
  public Map<Workload, WorkloadRuns> selected(
      JobQuery query, BiPredicate<Workload, JobDetails> wanted) {
    Workloads workloads = diagnoses.workloads();
    TrackRecord record = new TrackRecord();
    Namesakes namesakes = new Namesakes();
    return withKills(
        record,
        namesakes.mark(
            read(
                sink ->
                    source.forEach(
                        query,
                        Detail.plus(wideDetails(), Detail.QOS),
                        sink.andThen(recording(record))),
                (_, job) ->
                    workloads
                        .of(job)
                        .map(namesakes::add)
                        .filter(workload -> wanted.test(workload, job)))));
  }

  /** A trial for each of the query's jobs, by their submission. One more query finds their past. */
  public List<Backtest.Trial> trials(JobQuery query) {
    record Started(long rawId, long start) {}
    // A job without a workload stands alone.
    record Group(long uid, Optional<Workload> workload, long rawId) {}
    Workloads workloads = diagnoses.workloads();
    BiFunction<Long, JobDetails, Group> group =
        (rawId, job) -> {
          Optional<Workload> own = workloads.of(job);
          return new Group(job.submission().uid(), own, own.isPresent() ? 0 : rawId);
        };
    Set<Started> chosen = new HashSet<>();
    Set<Group> groups = new HashSet<>();
    LongSummaryStatistics submissions = new LongSummaryStatistics();
    source.forEach(
        query,
        Workloads.DETAILS,
        job -> {
          for (Attempt attempt : query.attempts(job)) {
            chosen.add(new Started(attempt.job().rawId(), attempt.job().start()));
            groups.add(group.apply(job.rawId(), job.details()));
            submissions.accept(attempt.details().submission().time());
          }
        });
    if (chosen.isEmpty()) {
      return List.of();
    }
    List<String> users = groups.stream().map(one -> Long.toString(one.uid())).distinct().toList();
    JobQuery past = JobQuery.of(JobScope.ALL.withUsers(users)).since(submissions.getMin());
    TrackRecord record = new TrackRecord();
    return read(
            sink ->
                source.history(
                    past, WorkloadJobs.REACH, wideDetails(), sink.andThen(recording(record))),
            (rawId, job) -> Optional.of(group.apply(rawId, job)).filter(groups::contains))
        .entrySet()
        .stream()
        .flatMap(
            entry ->
                Backtest.replay(entry.getValue().history().runs()).stream()
                    .filter(
                        trial ->
                            chosen.contains(new Started(trial.run().rawId(), trial.run().start())))
                    .map(
                        trial ->
                            trial.given(record.of(entry.getKey().uid(), trial.run().submitted()))))
        .sorted(Comparator.comparing(Backtest.Trial::run, PastRun.BY_SUBMISSION))
        .toList();
  }

  /**
   * Runs two queries at once, and hands on all jobs of the first before any of the second. Until
   * then the second's are left unread, and so take no memory here.
   */
  private static void inTurn(
      Consumer<Consumer<JobRecord>> first,
      Consumer<JobRecord> firstSink,
      Consumer<Consumer<JobRecord>> second,
      Consumer<JobRecord> secondSink) {
    CompletableFuture<Boolean> turn = new CompletableFuture<>();
    try (SideTasks tasks = new SideTasks()) {
      Runnable rest =
          tasks.run(
              () ->
                  second.accept(
                      job -> {
                        if (turn.join()) {
                          secondSink.accept(job);
                        }
                      }));
      first.accept(firstSink);
      turn.complete(true);
      rest.run();
    } finally {
      turn.complete(false);
    }
  }

  /** A user's record as it is now. */
  Kills kills(long uid) {
    TrackRecord record = new TrackRecord();
    JobQuery query = JobQuery.of(JobScope.ofUser(Long.toString(uid))).since(now());
    source.history(query, TrackRecord.SPAN, TrackRecord.DETAILS, recording(record));
    return record.of(uid, now());
  }

  private Consumer<JobRecord> recording(TrackRecord record) {
    return job -> diagnoses.workloads().of(job.details()).ifPresent(own -> record.add(own, job));
  }

  private Map<Workload, WorkloadRuns> withKills(
      TrackRecord record, Map<Workload, WorkloadRuns> found) {
    long now = now();
    found.replaceAll(
        (workload, runs) ->
            new WorkloadRuns(
                runs.latest(), runs.history().withKills(() -> record.of(workload.uid(), now))));
    return found;
  }

  private long now() {
    return assessments.clock().instant().getEpochSecond();
  }

  private Set<Detail> details() {
    Set<Detail> listed = Detail.plus(Detail.LISTED, Detail.USER_ID, Detail.SUBMISSION);
    return assessments.prometheus().config().isOff() ? Detail.plus(listed, Detail.COUNTS) : listed;
  }

  /** For jobs of any name, among which are Nextflow's, whose exit code tells a timeout. */
  private Set<Detail> wideDetails() {
    return Detail.plus(details(), Detail.ENDING);
  }

  /** Groups jobs by the {@code key} of their raw id and details, which runs on several threads. */
  private <K> Map<K, WorkloadRuns> read(
      Consumer<Consumer<JobRecord>> jobs, BiFunction<Long, JobDetails, Optional<K>> key) {
    Map<K, List<PastRun>> runs = new HashMap<>();
    Map<K, Attempt> latest = new HashMap<>();
    Map<K, List<Long>> waiting = new HashMap<>();
    // Most runs of a workload have the same size, and are kept until the end.
    Map<ResourceRequest, ResourceRequest> sizes = new HashMap<>();
    assess(
        sink ->
            jobs.accept(
                job ->
                    key.apply(job.rawId(), job.details())
                        .ifPresent(
                            own -> {
                              if (job.isWaiting()) {
                                waiting
                                    .computeIfAbsent(own, _ -> new ArrayList<>())
                                    .add(job.submitted());
                              }
                              if (job.hasStarted()) {
                                sink.accept(job);
                              }
                            })),
        some -> some.stream().flatMap(job -> found(job, key).stream()).toList(),
        some -> {
          for (Found<K> one : some) {
            runs.computeIfAbsent(one.key(), _ -> new ArrayList<>()).add(one.run().sharing(sizes));
            latest.merge(one.key(), one.attempt(), BinaryOperator.maxBy(BY_SUBMISSION));
          }
        });
    runs.values().forEach(all -> all.sort(PastRun.BY_SUBMISSION));
    Map<K, WorkloadRuns> found = new HashMap<>();
    latest.forEach(
        (own, last) -> {
          List<PastRun> all = runs.getOrDefault(own, List.of());
          long lastEnd = History.lastEnd(all);
          long overtaken =
              waiting.getOrDefault(own, List.of()).stream()
                  .filter(submitted -> submitted < lastEnd)
                  .count();
          found.put(own, new WorkloadRuns(last, new History(all, (int) overtaken)));
        });
    return found;
  }

  /**
   * Jobs that may need Slurm's own counts go in large batches, as each costs calls of sacct. The
   * others go in small ones, which the garbage collector does not have to copy.
   */
  private <T> void assess(
      Consumer<Consumer<JobRecord>> jobs, Function<List<Assessment>, T> prepare, Consumer<T> sink) {
    Assessments plain = assessments.withoutEnergy();
    Predicate<JobRecord> summarised =
        job -> job.lines().size() == 1 && !Js1.isLackingIn(job.comment());
    plain.forEach(
        large ->
            plain.forEach(
                small -> jobs.accept(job -> (summarised.test(job) ? small : large).accept(job)),
                JobRecord::attempts,
                Effort.STORED,
                prepare,
                sink),
        JobRecord::attempts,
        assessments.prometheus().config().isOff() ? Effort.STORED : Effort.STORED_OR_COUNTED,
        prepare,
        sink);
  }

  private <K> Optional<Found<K>> found(
      Assessment job, BiFunction<Long, JobDetails, Optional<K>> key) {
    return key.apply(job.job().rawId(), job.details())
        .map(own -> new Found<>(own, job.attempt(), PastRun.of(diagnoses.of(job))));
  }
}
