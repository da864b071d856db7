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
  private final Optional<Store> externalOnly;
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
    written = slurmDatabase.filter(_ -> config.writesAdminComment());
    jobTable = slurmDatabase.map(database -> new JobTable(database, clock));
    accounting = jobTable.isPresent() ? jobTable.get() : Accounting.throughSacct(slurm, clock);
    CommentStore.Writer writer =
        config.throughSql() ? new SqlWriter(slurmDatabase.orElseThrow()) : sacctmgr(slurm, clock);
    Store comments = new CommentStore(writer, config.overwriteForeign(), log);
    if (config.external().isPresent()) {
      Database external = connect.apply(config.external().get().writer());
      databases.add(external);
      ExternalTables tables = new ExternalTables(external);
      externalOnly = Optional.of(new ExternalStore(tables, accounting, Optional.empty()));
      store =
          new ExternalStore(
              tables,
              accounting,
              config.writesAdminComment() ? Optional.of(comments) : Optional.empty());
    } else {
      externalOnly = Optional.empty();
      store = comments;
    }
  }

  /** slurmdbd serves sacctmgr on a connection of its own, which is one more writer to the table. */
  private CommentStore.Writer sacctmgr(Slurm slurm, InstantSource clock) {
    CommentStore.Writer writer = new SacctmgrWriter(slurm, clock);
    return written.map(database -> SnapshotIsolation.guarding(writer, database)).orElse(writer);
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

  /** The external database without its mirror, which is safe whatever the {@link #danger}. */
  public Optional<Store> externalOnly() {
    return externalOnly;
  }

  /** Why {@link #store} refuses to write to Slurm's database now, if it does. */
  public Optional<String> danger() {
    return written.flatMap(SnapshotIsolation::danger);
  }

  @Override
  public void close() {
    databases.forEach(Database::close);
  }
}
