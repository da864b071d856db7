package jobstats.cli.check;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jobstats.core.sql.Database;

/** What a database account has been granted directly. Roles are not followed. */
record Grants(List<String> lines) {
  private static final Pattern GRANT = Pattern.compile("GRANT (.*?) ON (\\S+?)\\.\\S+ TO .*");

  static Grants of(Database database) {
    return new Grants(database.query("SHOW GRANTS", List.of(), row -> row.getString(1)));
  }

  /** Whether the account has one of {@code privileges} on anything in the database {@code name}. */
  boolean anyOf(String name, String... privileges) {
    return lines.stream()
        .map(GRANT::matcher)
        .filter(
            grant ->
                grant.matches()
                    && List.of("*", name).contains(grant.group(2).replaceAll("[`\"\\\\]", "")))
        .map(grant -> grant.group(1))
        .anyMatch(
            granted ->
                granted.contains("ALL PRIVILEGES")
                    || Stream.of(privileges).anyMatch(granted::contains));
  }
}
