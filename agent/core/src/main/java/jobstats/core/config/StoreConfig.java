package jobstats.core.config;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Where summaries go.
 *
 * @param throughSql whether AdminComment is written through SQL, or else through sacctmgr
 * @param database Slurm's own
 */
public record StoreConfig(
    boolean throughSql,
    boolean overwriteForeign,
    Optional<Login> database,
    Optional<External> external) {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_$-]{1,64}");

  /** A database, and the my.cnf that says how to reach it. */
  public record Login(Path optionFile, String name) {}

  /** The {@code external_database} section. */
  public record External(Login writer, Login reader, boolean mirror) {}

  static StoreConfig of(Setting root) {
    Setting section = root.get("database").withKeys("option_file", "name");
    Optional<Login> database =
        section.isWritten()
            ? Optional.of(login(section, "/etc/jobstats/slurm-db.cnf", "slurm_acct_db"))
            : Optional.empty();
    Setting store = root.get("store");
    boolean sql =
        store
            .ifSet(s -> s.choice(List.of("sql", "sacctmgr")).equals("sql"))
            .orElse(database.isPresent());
    if (sql && database.isEmpty()) {
      throw store.error("is sql, which needs a database section with an option_file");
    }
    return new StoreConfig(
        sql,
        root.get("overwrite_foreign_comments").flag(false),
        database,
        external(root.get("external_database")));
  }

  public boolean writesAdminComment() {
    return external.map(External::mirror).orElse(true);
  }

  private static Optional<External> external(Setting section) {
    if (!section
        .withKeys("option_file", "read_option_file", "name", "mirror_to_admin_comment")
        .isWritten()) {
      return Optional.empty();
    }
    Login writer = login(section, "/etc/jobstats/external-db.cnf", "jobstats");
    Login reader =
        new Login(
            section.get("read_option_file").optionalFile().orElse(writer.optionFile()),
            writer.name());
    return Optional.of(
        new External(writer, reader, section.get("mirror_to_admin_comment").flag(false)));
  }

  private static Login login(Setting section, String usualFile, String usualName) {
    String name = section.get("name").text(usualName);
    if (!NAME.matcher(name).matches()) {
      throw section.get("name").expected("a database name");
    }
    return new Login(section.get("option_file").optionalFile().orElse(Path.of(usualFile)), name);
  }
}
