package jobstats.lab.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jobstats.core.config.Config;
import jobstats.core.config.SlurmConfig;
import jobstats.core.config.StoreConfig;
import jobstats.core.config.YamlFile;
import jobstats.core.fault.Log;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;
import jobstats.core.json.JsonReader;
import jobstats.core.slurm.Slurm;
import jobstats.core.sql.Database;
import jobstats.core.sql.SingleConnection;
import jobstats.core.store.Accounting;
import jobstats.core.store.ExternalTables;
import jobstats.core.store.JobTable;
import jobstats.core.store.Outcome;
import jobstats.core.store.SqlWriter;
import jobstats.core.store.Storage;
import jobstats.core.store.Write;
import jobstats.lab.cluster.Checkout;
import jobstats.lab.cluster.JobRow;
import jobstats.lab.cluster.Lab;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Slurm's real tables, through accounts that have only the grants of docs/install.md. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class StoreIT {
  private static final long TOP_BIT = Long.MIN_VALUE;
  private static final AtomicLong IDS = new AtomicLong(1_000_000);
  final Lab lab = start();

  private final Database database = connect("jobstats", "slurm_acct_db");
  private final JobTable table = new JobTable(database, InstantSource.system());
  private final SqlWriter writer = new SqlWriter(database);

  Lab start() {
    return Lab.start();
  }

  String widestCharacter() {
    return "😀";
  }

  @BeforeAll
  void grant() throws IOException {
    // slurmdbd makes a cluster's tables when the controller registers.
    lab.awaitEnd(lab.submit("true"));
    Pattern.compile("(?s)```sql\n(.*?)```")
        .matcher(Files.readString(Checkout.root().resolve("docs/install.md")))
        .results()
        .forEach(block -> lab.sql(block.group(1).replace("mycluster", lab.cluster())));
  }

  @AfterAll
  void stop() {
    lab.close();
  }

  @AfterEach
  void disconnect() {
    database.close();
  }

  StoreConfig.Login login(String user, String password, String name) {
    String text =
        "[client]\nuser=%s\npassword=%s\nsocket=%s\n"
            .formatted(user, password, lab.variable("LAB_DB_SOCKET"));
    try {
      return new StoreConfig.Login(
          Files.writeString(Files.createTempFile(lab.directory(), user, ".cnf"), text), name);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Database connect(String user, String name) {
    return new SingleConnection(login(user, "PASSWORD", name));
  }

  /** Adds an ended job under each unsigned key, and reads them back in that order. */
  private List<Row> add(long... keys) {
    List<Long> ids = Arrays.stream(keys).mapToObj(_ -> IDS.incrementAndGet()).toList();
    lab.sql(
        "SET sql_mode = ''; INSERT INTO "
            + lab.jobTable()
            + " (job_db_inx, id_job, time_start, time_end, state, nodelist) VALUES "
            + IntStream.range(0, keys.length)
                .mapToObj(
                    i ->
                        "(%s, %d, 1000, 1090, 3, 'n1')"
                            .formatted(Long.toUnsignedString(keys[i]), ids.get(i)))
                .collect(Collectors.joining(",")));
    return read(ids);
  }

  private List<Row> read(List<Long> ids) {
    return table.attempts(lab.cluster(), ids).stream()
        .sorted(Comparator.comparingLong(row -> row.job().rawId()))
        .toList();
  }

  private List<Row> again(List<Row> rows) {
    return read(rows.stream().map(row -> row.job().rawId()).toList());
  }

  private void set(Row row, String assignment) {
    lab.sql(
        "SET NAMES utf8mb4; UPDATE "
            + lab.jobTable()
            + " SET "
            + assignment
            + " WHERE id_job = "
            + row.job().rawId());
  }

  private static List<Write> numbered(List<Row> rows) {
    return IntStream.range(0, rows.size())
        .mapToObj(i -> new Write(rows.get(i), new Js1("w" + i)))
        .toList();
  }

  private long rowsRead() {
    return database
        .query("SHOW SESSION STATUS LIKE 'Handler_read%'", List.of(), row -> row.getLong(2))
        .stream()
        .mapToLong(Long::longValue)
        .sum();
  }

  @Test
  void writesKeysOnBothSidesOfTheTopBitWithoutAScan() {
    add(LongStream.range(100_000, 105_000).toArray());
    List<Row> rows = add(900, TOP_BIT - 1, TOP_BIT, TOP_BIT + 1, TOP_BIT + 2);
    long before = rowsRead();

    assertThat(writer.write(numbered(rows))).hasSize(5).containsOnly(Outcome.STORED);

    // The table has 5,000 rows. MySQL reads its 600 settings to look for snapshot isolation.
    assertThat(rowsRead() - before).isLessThan(1000);
    assertReadByPrimaryKey(rows);
    assertThat(again(rows))
        .extracting(Row::comment)
        .containsExactly("JS1:w0", "JS1:w1", "JS1:w2", "JS1:w3", "JS1:w4");
  }

  private void assertReadByPrimaryKey(List<Row> rows) {
    lab.sql("SET GLOBAL log_output = 'TABLE'; SET GLOBAL general_log = 1");
    List<Row> read =
        table.withKeys(lab.cluster(), rows.stream().map(row -> row.key().orElseThrow()).toList());
    String query =
        lab.sql(
                "SET GLOBAL general_log = 0; SELECT REPLACE(CONVERT(argument USING utf8mb4), '\\n"
                    + "', ' ') FROM mysql.general_log WHERE argument LIKE 'SELECT j.job_db_inx%AS"
                    + " UNSIGNED%'")
            .getFirst()
            .getFirst();
    List<String> plan =
        database.query(
            "EXPLAIN " + query,
            List.of(),
            row ->
                row.getString("table") + " " + row.getString("type") + " " + row.getString("key"));

    assertThat(read).hasSameSizeAs(rows);
    assertThat(plan)
        .contains("j range PRIMARY")
        .noneMatch(step -> step.matches("[jo] (ALL|index) .*"));
  }

  @Test
  void aRowThatIsHeldCostsOnlyItselfAndWeNeverWaitWhileWeHoldOthers() {
    List<Row> rows = add(LongStream.range(4000, 4010).toArray());
    List<Outcome> outcomes = new ArrayList<>();
    try (Database holder =
        new SingleConnection(new StoreConfig.Login(lab.optionFile(), "slurm_acct_db"))) {
      holder.transaction(
          connection -> {
            Database.update(
                connection,
                "UPDATE " + lab.jobTable() + " SET priority = 2 WHERE job_db_inx = 4009",
                List.of());
            CompletableFuture<List<Outcome>> written =
                CompletableFuture.supplyAsync(() -> writer.write(numbered(rows)));
            while (!written.isDone()) {
              assertThat(
                      lab.sql(
                          "SELECT 1 FROM information_schema.innodb_trx WHERE trx_state = 'LOCK"
                              + " WAIT' AND trx_rows_modified > 0"))
                  .isEmpty();
              LockSupport.parkNanos(150_000_000);
            }
            return outcomes.addAll(written.join());
          });
    }

    assertThat(outcomes.subList(0, 9)).containsOnly(Outcome.STORED);
    assertThat(outcomes.getLast()).isInstanceOf(Outcome.RetryLater.class);
    assertThat(again(rows)).filteredOn(row -> !row.comment().isEmpty()).hasSize(9);
    assertThat(writer.write(numbered(rows).subList(9, 10))).containsExactly(Outcome.STORED);
  }

  @Test
  void theColumnOfSlurm2605IsNoticedAtOnceAndAnOlderJobIsNamedByItsKey() {
    List<Row> rows = add(33, 34);
    assertThat(rows).allMatch(row -> row.job().sluid().isEmpty());

    lab.sql(
        "SET sql_mode = ''; ALTER TABLE "
            + lab.jobTable()
            + " ADD sluid BIGINT UNSIGNED NOT NULL DEFAULT 0");
    try {
      set(rows.getLast(), "sluid = 18446744073709551615");
      assertThat(again(rows))
          .map(row -> row.job().sluid().orElseThrow())
          .containsExactly("s0000000000011", "sFZZZZZZZZZZZZ");
    } finally {
      lab.sql("ALTER TABLE " + lab.jobTable() + " DROP sluid");
    }
  }

  /** The cipher of a connection over TCP with these lines in its option file; empty without TLS. */
  String cipherWith(String lines) throws IOException {
    Path file =
        Files.writeString(
            Files.createTempFile(lab.directory(), "tls", ".cnf"),
            Files.readString(lab.optionFile()) + "[client]\n" + lines);
    try (Database secured = new SingleConnection(new StoreConfig.Login(file, "slurm_acct_db"))) {
      return secured
          .query("SHOW SESSION STATUS LIKE 'Ssl_cipher'", List.of(), row -> row.getString(2))
          .getFirst();
    }
  }

  /** This server has no TLS. */
  @Test
  void honoursSslMode() throws IOException {
    assertThat(cipherWith("ssl-mode=PREFERRED")).isEmpty();
    assertThatThrownBy(() -> cipherWith("ssl_mode = required"))
        .hasMessageContaining("ssl not enabled");
    assertThatThrownBy(() -> cipherWith("ssl-mode=yes"))
        .hasMessageContaining("not one of [DISABLED, PREFERRED");
  }

  @Test
  void leavesARowThatChangedSinceItWasRead() {
    List<Row> rows = add(1001, 1002, 1003, 1004, 1005, 1006);
    set(rows.get(1), "admin_comment = 'budget=7'");
    set(rows.get(2), "admin_comment = ' '");
    set(rows.get(3), "time_end = 1091");
    set(rows.get(4), "deleted = 1");

    assertThat(writer.write(numbered(rows)))
        .containsExactly(
            Outcome.STORED,
            Outcome.OVERTAKEN,
            Outcome.OVERTAKEN,
            Outcome.OVERTAKEN,
            Outcome.OVERTAKEN,
            Outcome.STORED);
    assertThat(again(rows))
        .extracting(Row::comment)
        .containsExactly("JS1:w0", "budget=7", " ", "", "JS1:w5");
  }

  @Test
  void comparesAnOldCommentExactly() {
    List<Row> added = add(1011, 1012);
    added.forEach(row -> set(row, "admin_comment = 'é" + widestCharacter() + " ''?\\\\'"));
    List<Row> rows = again(added);
    set(rows.get(1), "admin_comment = 'É" + widestCharacter() + " ''?\\\\'");

    assertThat(rows).extracting(Row::comment).containsOnly("é" + widestCharacter() + " '?\\");
    assertThat(writer.write(numbered(rows))).containsExactly(Outcome.STORED, Outcome.OVERTAKEN);
  }

  @Test
  void writesManyCommentsThatFillTheColumn() {
    List<Row> rows = add(LongStream.range(2000, 2040).toArray());
    Js1 largest = new Js1("A".repeat(65_531));

    assertThat(writer.write(writes(rows, Collections.nCopies(40, largest))))
        .containsOnly(Outcome.STORED);
    assertThat(again(rows)).hasSize(40).allMatch(row -> row.comment().equals(largest.toString()));
  }

  @Test
  void sqlAndSacctAgreeWhateverTheNamesAndComments() {
    long array = lab.submit("true", "--array=1-2", "--gres=gpu:2", "--job-name=a|b\n9|9|lab|x");
    long het = lab.submit("true", "-n1", ":", "-n2");
    List<Long> ids =
        Stream.of(array, het).flatMap(id -> lab.awaitEnd(id).stream()).map(JobRow::rawId).toList();
    set(read(List.of(array)).getFirst(), "admin_comment = 'x|y\\n7|7|JS1:None\\n'");
    SlurmConfig config =
        new SlurmConfig(
            Optional.empty(),
            Optional.of(Path.of(lab.variable("SLURM_CONF"))),
            Duration.ofMinutes(1),
            Map.of());

    List<Row> listed =
        Accounting.throughSacct(new Slurm(config, Log.SILENT), InstantSource.system())
            .attempts(lab.cluster(), ids);

    assertThat(listed)
        .extracting(row -> row.job().label())
        .containsExactlyInAnyOrder(array + "_1", array + "_2", het + "+0", het + "+1");
    assertThat(listed).extracting(Row::comment).contains("x|y\n7|7|JS1:None\n");
    assertThat(listed)
        .extracting(row -> row.job().allocation().gpus())
        .containsExactlyInAnyOrder(2, 2, 0, 0);
    assertThat(
            read(ids).stream()
                .map(
                    row ->
                        new Row(
                            row.job(),
                            OptionalLong.empty(),
                            row.state(),
                            row.comment(),
                            row.newest(),
                            row.job().start())))
        .containsExactlyInAnyOrderElementsOf(listed);
  }

  @Test
  void theAccountCanChangeNothingElse() {
    for (String statement : List.of("UPDATE %s SET time_end = 0", "DELETE FROM %s")) {
      assertThatThrownBy(
              () ->
                  database.call(
                      connection ->
                          Database.update(
                              connection,
                              statement.formatted(lab.jobTable()) + " WHERE FALSE",
                              List.of())))
          .hasMessageEndingWith("The account lacks a grant: see docs/install.md.");
    }
  }

  @Test
  void reconnectsAfterTheServerDroppedTheConnection() {
    long first =
        database.query("SELECT CONNECTION_ID()", List.of(), row -> row.getLong(1)).getFirst();
    lab.sql("KILL " + first);

    assertThat(database.query("SELECT CONNECTION_ID()", List.of(), row -> row.getLong(1)))
        .singleElement()
        .isNotEqualTo(first);
  }

  @Test
  void namesAWrongPasswordAndAWrongCluster() {
    try (Database denied = new SingleConnection(login("jobstats", "wrong", "slurm_acct_db"));
        Database overTcp =
            new SingleConnection(new StoreConfig.Login(lab.optionFile(), "slurm_acct_db"))) {
      assertThatThrownBy(() -> denied.call(_ -> true))
          .hasMessageContaining("Check the user and password");
      assertThatThrownBy(() -> new JobTable(overTcp, InstantSource.system()).require("lob"))
          .hasMessage("Slurm's database has no cluster lob. Did you mean lab?");
    }
  }

  @Test
  void theExternalDatabaseKeepsOneEntryAndItsDetailsForEachJob() {
    List<Row> rows = add(3001, 3002);
    Js1 summary =
        Js1.of(
            JsonReader.read(
                "{\"nodes\":{\"n1\":{\"cpus\":4,\"total_time\":80.5,\"gpu_utilization\":{\"1\":98.6}}},\"total_time\":90,\"gpus\":1}",
                "it"));
    Config config =
        Config.of(
            Optional.empty(),
            YamlFile.parse(
                "{database: {option_file: %s}, external_database: {option_file: %s, mirror_to_admin_comment: true}}"
                    .formatted(
                        login("jobstats", "PASSWORD", "").optionFile(),
                        login("jobstats_writer", "PASSWORD", "").optionFile()),
                "config"));

    try (Storage storage =
            new Storage(
                config.store(),
                new Slurm(config.slurm(), Log.SILENT),
                SingleConnection::new,
                InstantSource.system(),
                Log.SILENT);
        Database reader = connect("jobstats_reader", "jobstats")) {
      assertThat(storage.store().lacking(rows)).isEqualTo(rows);
      storage.store().write(writes(rows, List.of(summary, summary)));
      assertThat(storage.store().write(writes(again(rows), List.of(Js1.NONE, Js1.SHORT))))
          .satisfiesExactly(
              kept -> assertThat(kept).isInstanceOf(Outcome.Refused.class),
              stored -> assertThat(stored).isEqualTo(Outcome.STORED));

      assertThat(new ExternalTables(reader).read(rows))
          .containsExactly(Optional.of(summary), Optional.of(Js1.SHORT));
    }
    assertThat(again(rows))
        .extracting(Row::comment)
        .containsExactly(summary.toString(), "JS1:Short");
    assertThat(
            lab.sql(
                "SELECT node_name, cpus, total_memory, gpu_index, gpu_utilization FROM"
                    + " jobstats.job_nodes n LEFT JOIN jobstats.job_gpu_metrics ON job_node_id ="
                    + " n.id"))
        .containsExactly(List.of("n1", "4", "NULL", "1", "98.60"));
  }

  private static List<Write> writes(List<Row> rows, List<Js1> comments) {
    return IntStream.range(0, rows.size())
        .mapToObj(i -> new Write(rows.get(i), comments.get(i)))
        .toList();
  }
}
