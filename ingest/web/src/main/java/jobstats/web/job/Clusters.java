package jobstats.web.job;

import java.sql.SQLException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import jobstats.core.accounting.JobScope;
import jobstats.core.config.SlurmConfig;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.fault.Printable;
import jobstats.core.fault.Spelling;
import jobstats.core.json.Json;
import jobstats.core.slurm.Slurm;
import jobstats.core.sql.Database;
import jobstats.core.store.JobTable;
import jobstats.insight.usage.UsageSelection;
import jobstats.web.fault.Refusal;
import jobstats.web.state.StateDirectory;

/** The clusters that are served, the usual one first. */
public record Clusters(List<String> names, SlurmConfig aliases) {

  private static final String REMEMBERED = "clusters.json";

  /**
   * Those that are configured, else all whose job table can be read. While the database is away,
   * they are those of the last start.
   */
  public static Clusters find(
      List<String> configured,
      Database database,
      StateDirectory state,
      SlurmConfig config,
      Log log) {
    try {
      List<String> names = readable(configured, database, config, log);
      state.writeJson(REMEMBERED, Json.array(names.stream().map(Json::of)));
      return new Clusters(names, config);
    } catch (Failure e) {
      List<String> names = configured.isEmpty() ? remembered(state) : configured;
      if (!isAway(e) || names.isEmpty()) {
        throw e;
      }
      log.warn(Failure.reason(e) + "\nUntil it is back, only usage is answered, from its index.");
      return new Clusters(names, config);
    }
  }

  private static List<String> remembered(StateDirectory state) {
    return state.readJson(REMEMBERED).stream()
        .flatMap(names -> names.elements().stream())
        .flatMap(name -> name.text().stream())
        .toList();
  }

  private static List<String> readable(
      List<String> configured, Database database, SlurmConfig config, Log log) {
    JobTable table = new JobTable(database, InstantSource.system());
    List<String> names = new ArrayList<>(configured.isEmpty() ? table.clusters() : configured);
    if (names.isEmpty()) {
      throw new Failure("Slurm's database shows no job table. Check database.name and the grants.");
    }
    if (configured.isEmpty() && names.size() > 1) {
      String usual = new Slurm(config, log).localCluster();
      names.sort(Comparator.comparing(name -> !name.equals(usual)));
    }
    names.forEach(table::require);
    return List.copyOf(names);
  }

  /** Whether no connection could be made, as against a wrong login or a missing table. */
  private static boolean isAway(Failure fault) {
    return fault.getCause() instanceof SQLException cause
        && String.valueOf(cause.getSQLState()).startsWith("08");
  }

  public Optional<String> known(Optional<String> asked) {
    return asked.isEmpty()
        ? Optional.of(names.getFirst())
        : asked
            .map(name -> aliases.aliases().getOrDefault(name, name).toLowerCase(Locale.ROOT))
            .filter(names::contains);
  }

  public String choose(Optional<String> asked) {
    String name = asked.orElse("");
    String unknown = "this server has no cluster " + Printable.quoted(name) + ". ";
    return known(asked).orElseThrow(() -> Refusal.notFound(unknown + Spelling.hint(name, names)));
  }

  /** Those of a list with commas, or all; without any, the usual one. */
  public List<String> chooseSeveral(Optional<String> asked) {
    List<String> items = JobScope.items(asked.orElse(""));
    if (items.stream().anyMatch(UsageSelection.ALL_CLUSTERS::equalsIgnoreCase)) {
      return names;
    }
    return items.isEmpty()
        ? List.of(names.getFirst())
        : items.stream().map(name -> choose(Optional.of(name))).distinct().toList();
  }
}
