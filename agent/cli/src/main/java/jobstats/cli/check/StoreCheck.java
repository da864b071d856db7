package jobstats.cli.check;

import java.util.List;
import jobstats.core.config.StoreConfig;
import jobstats.core.store.SacctmgrWriter;

/** The chosen store works with this Slurm. */
final class StoreCheck implements Check {
  @Override
  public List<CheckResult> run(Inspection inspection) {
    StoreConfig store = inspection.config().store();
    if (!store.writesAdminComment()) {
      return List.of(CheckResult.pass("summaries go to the external database alone"));
    }
    if (store.throughSql()) {
      return List.of(CheckResult.pass("summaries go to AdminComment through SQL"));
    }
    SacctmgrWriter.requireUsable(inspection.version());
    inspection.site().slurm().command("sacctmgr", List.of("-V")).run();
    return List.of(CheckResult.pass("summaries go to AdminComment through sacctmgr"));
  }
}
