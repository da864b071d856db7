package jobstats.insight.diagnosis;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import jobstats.core.job.Attempt;
import jobstats.core.job.Job;
import jobstats.energy.gpu.Node;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.workload.Workloads;

/**
 * Makes every diagnosis, for every surface, by the site's rules. Thread-safe.
 *
 * @param firstNode a job's first node, if Slurm tells of it. Only a rule that tests physical cores
 *     asks
 */
public record Diagnoses(
    Rules rules,
    Workloads workloads,
    Function<Attempt, IdleRule> idleRules,
    Duration samplingPeriod,
    Function<Job, Optional<Node>> firstNode) {

  public Diagnosis of(Assessment job) {
    return new Diagnosis(job, this);
  }

  /** The same rules, for the jobs of another cluster. */
  public Diagnoses withFirstNodes(Function<Job, Optional<Node>> nodes) {
    return new Diagnoses(rules, workloads, idleRules, samplingPeriod, nodes);
  }

  /** Without word from Slurm, a job that got just twice the CPUs it asked for has whole cores. */
  int threadsPerCore(Attempt attempt) {
    int cpus = attempt.job().allocation().cpus();
    return firstNode
        .apply(attempt.job())
        .map(node -> (int) Math.round(1 / node.cores(1)))
        .orElse(cpus == 2 * attempt.details().submission().cpus() ? 2 : 1);
  }
}
