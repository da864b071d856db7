package jobstats.cli.check;

import java.util.List;
import java.util.stream.Stream;

/** Slurm records which jobs had GPUs; no GPU series are asked for otherwise. */
final class GpuAccountingCheck implements Check {
  @Override
  public List<CheckResult> run(Inspection inspection) {
    Controller controller = inspection.controller();
    List<String> tracked = controller.settings().items("AccountingStorageTRES");
    return Stream.of("gpu", "shard", "mps")
        .filter(controller.settings().items("GresTypes")::contains)
        .map(kind -> "gres/" + kind)
        .map(tres -> finding(tres, tracked))
        .toList();
  }

  private static CheckResult finding(String tres, List<String> tracked) {
    if (tracked.contains(tres)) {
      return CheckResult.pass("AccountingStorageTRES has " + tres);
    }
    String fix = " Add " + tres + " to it in slurm.conf, and restart slurmctld.";
    return tracked.stream().anyMatch(name -> name.startsWith(tres + ":"))
        ? CheckResult.warning(
            "AccountingStorageTRES has only some types of "
                + tres
                + ", so jobs on another type get no GPU figures."
                + fix)
        : CheckResult.fault(
            "AccountingStorageTRES lacks "
                + tres
                + ", so jobs that use it get no GPU figures."
                + fix);
  }
}
