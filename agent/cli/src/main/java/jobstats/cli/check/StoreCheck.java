package jobstats.cli.check;

import java.util.List;
import jobstats.core.config.StoreConfig;
import jobstats.core.store.SacctmgrWriter;

/** The chosen store works with this Slurm. */
final class StoreCheck implements Check {
  @Override
  public String subject() {
    return "store";
  }

  @Override
  public List<Finding> run(Inspection inspection) {
    StoreConfig store = inspection.config().store();
    if (!store.writesAdminComment()) {
      return List.of(Finding.pass("summaries go to the external database alone"));
    }
    if (store.throughSql()) {
      return List.of(Finding.pass("summaries go to AdminComment through SQL"));
    }
    SacctmgrWriter.requireUsable(inspection.version());
    inspection.site().slurm().command("sacctmgr", List.of("-V")).run();
    return List.of(Finding.pass("summaries go to AdminComment through sacctmgr"));
  }
}
