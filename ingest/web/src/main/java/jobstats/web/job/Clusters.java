package jobstats.web.job;

import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jobstats.core.config.SlurmConfig;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.fault.Printable;
import jobstats.core.fault.Spelling;
import jobstats.core.job.ClusterName;
import jobstats.core.slurm.Slurm;
import jobstats.core.sql.Database;
import jobstats.core.store.JobTable;
import jobstats.web.fault.Refusal;

/** The clusters that are served, the usual one first. */
public record Clusters(List<String> names, SlurmConfig aliases) {
  private static final Pattern LOCAL = Pattern.compile("(?m)^ClusterName\\s*=\\s*(\\S+)");

  /** Those that are configured, else all whose job table can be read. */
  public static Clusters find(
      List<String> configured, Database database, SlurmConfig config, Log log) {
    JobTable table = new JobTable(database, InstantSource.system());
    List<String> names = new ArrayList<>(configured.isEmpty() ? table.clusters() : configured);
    if (names.isEmpty()) {
      throw new Failure("Slurm's database shows no job table. Check database.name and the grants.");
    }
    if (configured.isEmpty() && names.size() > 1) {
      Matcher local =
          LOCAL.matcher(
              new Slurm(config, log).command("scontrol", List.of("show", "config")).run());
      String usual = local.find() ? ClusterName.checked(local.group(1)) : "";
      names.sort(Comparator.comparing(name -> !name.equals(usual)));
    }
    names.forEach(table::require);
    return new Clusters(List.copyOf(names), config);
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
}
