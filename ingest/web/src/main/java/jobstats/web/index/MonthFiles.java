package jobstats.web.index;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import jobstats.core.fault.Failure;
import jobstats.core.file.AtomicFile;
import jobstats.web.state.StateDirectory;

/**
 * Copies attempts between the index and Parquet files, by the month of UTC in which they ended.
 * Parquet has no checksum, so a file's name has one, as in {@code 2026-03.1a2b3c4d.parquet}.
 */
record MonthFiles(IndexFile index, StateDirectory directory) {
  private static final Pattern NAME =
      Pattern.compile("(\\d{4}-(?:0[1-9]|1[0-2]))\\.[0-9a-f]{8}\\.parquet");
  private static final String DRAFT = ".draft";
  private static final String MONTH =
      "date_trunc('month', make_timestamp(end_time * 1000000))::DATE";

  static YearMonth monthOf(long second) {
    return YearMonth.from(Instant.ofEpochSecond(second).atOffset(ZoneOffset.UTC));
  }

  static Optional<YearMonth> monthOf(String file) {
    Matcher name = NAME.matcher(file);
    return name.matches() ? Optional.of(YearMonth.parse(name.group(1))) : Optional.empty();
  }

  static long firstSecond(YearMonth month) {
    return month.atDay(1).atStartOfDay(ZoneOffset.UTC).toEpochSecond();
  }

  List<String> names() {
    return directory.names().stream().filter(name -> monthOf(name).isPresent()).toList();
  }

  /** How many attempts the index has of each month. */
  Map<YearMonth, Long> rowsInIndex() {
    Map<YearMonth, Long> rows = new TreeMap<>();
    index
        .query(
            "SELECT min(end_time), count(*) FROM attempts GROUP BY " + MONTH,
            List.of(),
            row -> Map.entry(monthOf(row.getLong(1)), row.getLong(2)))
        .forEach(month -> rows.put(month.getKey(), month.getValue()));
    return rows;
  }

  /** This reads every column, and so finds any damage to them. */
  Manifest.Contents inIndex(YearMonth month) {
    return index
        .query(
            "SELECT count(*), min(start_time), coalesce(bit_xor(hash(*COLUMNS(*))), 0)::VARCHAR"
                + " FROM "
                + attemptsOf(month),
            List.of(),
            row -> new Manifest.Contents(row.getLong(1), row.getLong(2), row.getString(3)))
        .getFirst();
  }

  /** Returns the new file's name. */
  String write(YearMonth month) {
    Path whole = directory.path().resolve(month + DRAFT);
    AtomicFile.replace(
        whole,
        draft ->
            index.call(
                connection ->
                    IndexSchema.run(
                        connection,
                        "COPY (FROM %s) TO %s (FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE 30000, USE_TMP_FILE false)"
                            .formatted(attemptsOf(month), IndexSchema.literal(draft)))));
    try {
      String name = nameFor(month, whole);
      Files.move(whole, whole.resolveSibling(name), StandardCopyOption.ATOMIC_MOVE);
      return name;
    } catch (IOException e) {
      throw Failure.of("cannot write " + whole, e);
    }
  }

  /** False if the file is gone or has changed. A fault that may pass is a failure. */
  boolean isIntact(String name) {
    Path file = directory.path().resolve(name);
    try {
      return name.equals(nameFor(monthOf(name).orElseThrow(), file));
    } catch (NoSuchFileException _) {
      return false;
    } catch (IOException e) {
      throw Failure.of("cannot read " + file, e);
    }
  }

  /**
   * Adds the file's attempts that the index lacks, and returns how many it wrote.
   *
   * @param newer whether they also replace those that it has
   */
  int restore(String name, boolean newer) {
    String source = "read_parquet(" + IndexSchema.literal(directory.path().resolve(name)) + ")";
    return index.transaction(
        connection -> {
          List<String> columns =
              IndexSchema.query(
                  connection,
                  "SELECT column_name FROM (DESCRIBE FROM %s) WHERE column_name IN (SELECT name FROM pragma_table_info('attempts'))"
                      .formatted(source),
                  List.of(),
                  row -> "s.\"" + row.getString(1) + '"');
          if (newer) {
            IndexSchema.run(
                connection,
                "DELETE FROM attempts a USING %s s WHERE a.cluster = s.cluster AND a.raw_id = s.raw_id AND a.submit_time = s.submit_time"
                    .formatted(source));
          }
          int added =
              IndexSchema.run(
                  connection,
                  """
                  INSERT INTO attempts BY NAME SELECT %1$s FROM %2$s s ANTI JOIN
                    (SELECT cluster, raw_id, submit_time FROM attempts SEMI JOIN %2$s USING (cluster, raw_id, submit_time))
                    USING (cluster, raw_id, submit_time)\
                  """
                      .formatted(String.join(", ", columns), source));
          if (added > 0) {
            UsageStore.forgetDerived(connection);
          }
          return added;
        });
  }

  /** Keeps a damaged file from being deleted, as some of it may still be read by other means. */
  void setAside(String name) {
    Path file = directory.path().resolve(name);
    try {
      if (Files.exists(file)) {
        Files.move(file, file.resolveSibling(name + ".damaged"), StandardCopyOption.ATOMIC_MOVE);
      }
    } catch (IOException e) {
      throw Failure.of("cannot set the damaged " + file + " aside", e);
    }
  }

  /** Also deletes the drafts that a kill has left. */
  void deleteAllBut(Collection<String> kept) {
    directory.names().stream()
        .filter(name -> name.endsWith(DRAFT) || (monthOf(name).isPresent() && !kept.contains(name)))
        .forEach(directory::delete);
  }

  private static String attemptsOf(YearMonth month) {
    return "attempts WHERE end_time >= %s AND end_time < %s"
        .formatted(firstSecond(month), firstSecond(month.plusMonths(1)));
  }

  private static String nameFor(YearMonth month, Path file) throws IOException {
    CRC32C checksum = new CRC32C();
    try (InputStream in = new CheckedInputStream(Files.newInputStream(file), checksum)) {
      in.transferTo(OutputStream.nullOutputStream());
    }
    return "%s.%08x.parquet".formatted(month, checksum.getValue());
  }
}
