package jobstats.cli.check;

import java.util.ArrayList;
import java.util.List;
import jobstats.core.config.ConfigFile;
import jobstats.core.js1.Js1;
import jobstats.core.slurm.SlurmSettings;
import jobstats.insight.assessment.CountedUse;

/** Slurm's own counts, on which a trial rests, are gathered and can be read. */
final class TrialCheck implements Check {
  @Override
  public List<CheckResult> run(Inspection inspection) {
    if (!inspection.isTrial()) {
      return List.of();
    }
    List<CheckResult> findings = new ArrayList<>(obstacles(inspection.controller().settings()));
    if (findings.stream().anyMatch(finding -> finding.level() == CheckResult.Level.FAULT)) {
      return findings;
    }
    if (inspection.recentRows().stream().anyMatch(row -> !Js1.isLackingIn(row.comment()))) {
      findings.add(
          CheckResult.pass(
              "some jobs already have summaries, which are used. For running jobs, set"
                  + " prometheus.url."));
    }
    if (!inspection.site().seesAllJobs()) {
      findings.add(
          CheckResult.warning(
              "PrivateData shows you only your own jobs, and those of accounts that you coordinate."
                  + " For the whole cluster, run the trial as a Slurm operator."));
    }
    findings.add(
        CheckResult.pass(
            "this is a working trial: the report, list, usage and advise use Slurm's own counts; "
                + CountedUse.EXACT_ADDS));
    findings.add(
        CheckResult.pass(
            "the next step: install the package on the controller, and run `jobstats setup` as"
                + " root, which prints its plan and changes nothing. See "
                + ConfigFile.tree().resolve("share/docs/install.md")));
    return findings;
  }

  /** Newer releases print no value for a plugin that is off. */
  static List<CheckResult> obstacles(SlurmSettings settings) {
    List<CheckResult> findings = new ArrayList<>();
    if (!settings.first("AccountingStorageType").orElse("").endsWith("slurmdbd")) {
      findings.add(
          CheckResult.fault(
              "this cluster has no slurmdbd, so Slurm keeps no jobs to read. It takes"
                  + " AccountingStorageType=accounting_storage/slurmdbd in slurm.conf."));
    }
    if (settings.first("JobAcctGatherType").orElse("none").endsWith("none")) {
      findings.add(
          CheckResult.fault(
              "JobAcctGatherType is none, so Slurm counts no CPU time or memory. The trial has only"
                  + " hours held, waits and advice on time. For more, set it to"
                  + " jobacct_gather/cgroup in slurm.conf, or go on to `jobstats setup`."));
    } else if (settings.items("JobAcctGatherFrequency").stream()
        .anyMatch(item -> item.matches("(task=)?0"))) {
      findings.add(
          CheckResult.warning(
              "JobAcctGatherFrequency is 0, so Slurm looks at memory only when a task ends, and can"
                  + " miss its peak. Set it to 30 in slurm.conf before you follow advice on"
                  + " memory."));
    }
    return findings;
  }
}
