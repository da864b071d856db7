package jobstats.core.store;

import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import jobstats.core.config.StoreConfig;
import jobstats.core.fault.Log;
import jobstats.core.slurm.Slurm;
import jobstats.core.sql.Database;

/** The accounting and the store that a configuration asks for, and their connections. */
public final class Storage implements AutoCloseable {
  private final List<Database> databases = new ArrayList<>();
  private final Optional<JobTable> jobTable;
  private final Accounting accounting;
  private final Store store;
  private final Optional<Database> written;

  public Storage(
      StoreConfig config,
      Slurm slurm,
      Function<StoreConfig.Login, Database> connect,
      InstantSource clock,
      Log log) {
    if (!config.throughSql() && config.writesAdminComment()) {
      SacctmgrWriter.requireUsable(slurm.version());
    }
    Optional<Database> slurmDatabase = config.database().map(connect);
    slurmDatabase.ifPresent(databases::add);
    written = slurmDatabase.filter(_ -> config.throughSql() && config.writesAdminComment());
    jobTable = slurmDatabase.map(database -> new JobTable(database, clock));
    accounting = jobTable.isPresent() ? jobTable.get() : Accounting.throughSacct(slurm, clock);
    CommentStore.Writer writer =
        config.throughSql()
            ? new SqlWriter(slurmDatabase.orElseThrow())
            : new SacctmgrWriter(slurm, clock);
    Store comments = new CommentStore(writer, config.overwriteForeign(), log);
    if (config.external().isPresent()) {
      Database external = connect.apply(config.external().get().writer());
      databases.add(external);
      store =
          new ExternalStore(
              new ExternalTables(external),
              config.writesAdminComment() ? Optional.of(comments) : Optional.empty());
    } else {
      store = comments;
    }
  }

  public Optional<JobTable> jobTable() {
    return jobTable;
  }

  public Accounting accounting() {
    return accounting;
  }

  public Store store() {
    return store;
  }

  /** What makes it unsafe for Slurm that this store writes to its database. */
  public Optional<String> danger() {
    return written.flatMap(SnapshotIsolation::danger);
  }

  @Override
  public void close() {
    databases.forEach(Database::close);
  }
}
