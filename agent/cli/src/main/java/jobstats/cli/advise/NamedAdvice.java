package jobstats.cli.advise;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import jobstats.cli.command.Site;
import jobstats.cli.report.ScriptFile;
import jobstats.core.accounting.Detail;
import jobstats.core.accounting.JobRepository;
import jobstats.core.accounting.NamedJobs;
import jobstats.core.fault.Printable;
import jobstats.core.job.Attempt;
import jobstats.core.job.JobDetails;
import jobstats.core.job.JobId;
import jobstats.core.process.SideTasks;
import jobstats.core.text.Figures;
import jobstats.energy.gpu.GpuCatalogue;
import jobstats.insight.advice.AccountingRunHistory;
import jobstats.insight.advice.Advice;
import jobstats.insight.advice.AdvisedJob;
import jobstats.insight.advice.Adviser;
import jobstats.insight.advice.Cluster;
import jobstats.insight.advice.History;
import jobstats.insight.advice.JobOwner;
import jobstats.insight.advice.Recipe;
import jobstats.insight.advice.RunHistorySource;
import jobstats.insight.advice.RunReader;
import jobstats.insight.advice.WorkloadRuns;
import jobstats.insight.script.Change;
import jobstats.insight.script.Request;
import jobstats.insight.workload.SnakemakeWorkflows;
import jobstats.insight.workload.Workload;
import jobstats.insight.workload.Workloads;

/**
 * Advice on the runs of a name.
 *
 * @param advice empty if there are none, or they are not of one workload
 * @param recipe empty unless there are changes, and no script takes them
 * @param shortfall a sentence, unless enough runs are known
 */
record NamedAdvice(
    String name, Optional<Advice> advice, Optional<Recipe> recipe, Optional<String> shortfall) {
  private static final String HIDDEN =
      " Slurm's PrivateData hides other users' jobs from you, unless you coordinate their account.";

  /** Without a script's {@code request}, it is taken to ask for what its latest run did. */
  static NamedAdvice of(
      String name,
      String user,
      boolean userChosen,
      Optional<Request> request,
      Optional<String> cluster,
      Site site) {
    Cluster limits = Cluster.of(site.slurm(), cluster);
    RunReader reader = AdviseCommand.reader(cluster, site);
    try (SideTasks tasks = new SideTasks()) {
      limits.readAhead(tasks);
      return of(name, reader.named(user, name), userChosen, request, reader, limits, site);
    }
  }

  private static NamedAdvice of(
      String name,
      Map<Workload, WorkloadRuns> found,
      boolean userChosen,
      Optional<Request> request,
      RunReader reader,
      Cluster limits,
      Site site) {
    if (found.keySet().stream()
        .anyMatch(own -> own.kind() == Workload.Kind.SCRIPT && own.name().equals(name))) {
      found.keySet().removeIf(own -> own.kind() != Workload.Kind.SCRIPT);
    }
    Map<Workload, JobDetails> lastJobs = new HashMap<>();
    found.forEach((own, runs) -> lastJobs.put(own, runs.latest().details()));
    SnakemakeWorkflows.choose(lastJobs, AdviseCommand.directory())
        .ifPresent(
            chosen -> {
              found
                  .keySet()
                  .removeIf(
                      own ->
                          own.kind() == Workload.Kind.SNAKEMAKE && !own.workflow().equals(chosen));
              site.log().info(SnakemakeWorkflows.words(chosen));
            });
    if (found.size() != 1) {
      return new NamedAdvice(
          name,
          Optional.empty(),
          Optional.empty(),
          Optional.of(
              found.isEmpty()
                  ? none(name) + (userChosen && !site.seesAllJobs() ? HIDDEN : "")
                  : several(name, found.keySet())));
    }
    Workload workload = found.keySet().iterator().next();
    WorkloadRuns runs = found.values().iterator().next();
    JobDetails latest = runs.latest().details();
    Supplier<GpuCatalogue> catalogue = () -> GpuCatalogue.of(site.config());
    // It costs a call of sacct, and few pieces of advice need it.
    Supplier<String> qos =
        () -> again(reader.source(), runs.latest(), Set.of(Detail.QOS)).details().qos();
    Advice advice;
    if (request.isPresent()) {
      advice =
          AdvisedJob.of(request.get(), JobOwner.of(latest), qos, runs.history())
              .advice(Adviser.SAVINGS, limits, catalogue);
    } else {
      // Where Slurm does not allocate memory, only the request tells of it.
      Attempt last =
          runs.latest().job().allocation().memory().isPresent()
              ? runs.latest()
              : again(
                  reader.source(),
                  runs.latest(),
                  Detail.plus(Detail.LISTED, Detail.USER_ID, Detail.REQUEST));
      RunHistorySource scripts =
          new AccountingRunHistory(
              reader.source(),
              reader.assessments(),
              reader.diagnoses(),
              ScriptFile::of,
              List.of(last));
      advice = new Adviser(scripts, limits, catalogue).advise(last, qos, runs.history());
    }
    return new NamedAdvice(
        name,
        Optional.of(advice),
        request.isPresent() || advice.changes().isEmpty()
            ? Optional.empty()
            : Recipe.of(advice, latest, Optional.of(workload)),
        shortfall(name, advice));
  }

  History history() {
    return advice.map(known -> known.job().history()).orElse(History.NONE);
  }

  List<Change> changes() {
    return advice.map(Advice::changes).orElse(List.of());
  }

  /** What is to be pasted, in the form that the job's launcher takes. */
  List<String> lines() {
    return recipe
        .map(Recipe::lines)
        .orElseGet(() -> changes().stream().flatMap(change -> change.line().stream()).toList());
  }

  private static Attempt again(JobRepository source, Attempt job, Set<Detail> details) {
    JobId id = new JobId(job.job().label());
    try (NamedJobs jobs = source.named(List.of(id), details)) {
      return jobs.attempts(id).stream()
          .filter(one -> one.job().rawId() == job.job().rawId())
          .reduce(job, (_, later) -> later);
    }
  }

  private static Optional<String> shortfall(String name, Advice advice) {
    History history = advice.job().history();
    long runs = history.informativeRuns();
    if (history.ended().isEmpty()) {
      return Optional.of(
          "Too little history: no run of " + Printable.quoted(name) + " has ended yet.");
    }
    if (runs >= Advice.FEW_RUNS || history.runs().stream().anyMatch(run -> run.usage().doubted())) {
      return Optional.empty();
    }
    return Optional.of(
        runs == 0
            ? "Too little history to ask for less time, memory or cores: no run has completed after"
                + " five minutes or more."
            : (advice.changes().isEmpty()
                    ? "Too little history to say more: this rests on "
                    : "Too little history for more than a cautious step: it rests on ")
                + Figures.count(runs, "run")
                + ".");
  }

  private static String none(String name) {
    return Workloads.tellsNothing(name)
        ? "Jobs named "
            + Printable.quoted(name)
            + " are not runs of one script, so each is judged alone: see `jobstats ID`."
        : "Too little history: there are no earlier runs of "
            + Printable.quoted(name)
            + " in the last year. If its jobs have another name, give that with -J.";
  }

  private static String several(String name, Set<Workload> workloads) {
    return "Jobs named %s are of %s workloads, such as the %s. `jobstats advise --workflow` has each."
        .formatted(
            Printable.quoted(name),
            workloads.size(),
            Printable.of(
                workloads.stream()
                    .map(Workload::words)
                    .min(Comparator.naturalOrder())
                    .orElseThrow()));
  }
}
