package jobstats.cli.list;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jobstats.cli.Run;
import jobstats.core.json.JsonReader;
import jobstats.core.text.FigureUnit;
import jobstats.core.text.Figures;
import jobstats.insight.table.Cell;
import jobstats.insight.table.Column;
import jobstats.insight.table.CsvFormat;
import jobstats.insight.table.Footer;
import jobstats.insight.table.JsonFormat;
import jobstats.insight.table.Sheet;
import jobstats.insight.table.TableFormat;
import jobstats.insight.totals.Columns;
import jobstats.insight.totals.Totals;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SheetTest {
  private static final List<Column<String>> COLUMNS =
      List.of(
          new Column<>("job_id", "JobID", Cell::of),
          new Column<>("length", "Length", text -> Cell.of(text.length(), FigureUnit.COUNT)));

  @Property(seed = "5", tries = 300)
  void jsonKeepsAnyText(@ForAll String text) {
    assertThat(
            JsonReader.read(print("json", text), "the list")
                .elements()
                .getFirst()
                .at("job_id")
                .text())
        .hasValue(text);
  }

  @Property(seed = "5", tries = 300)
  void noTextAddsALineOrAControlCharacter(@ForAll String text) {
    assertThat(print("csv", text).chars().filter(Character::isISOControl).boxed())
        .containsExactly(10, 10);
    assertThat(print("table", text).chars().filter(Character::isISOControl).boxed())
        .containsExactly(10, 10, 10);
  }

  @Property(seed = "5", tries = 300)
  void digitsAreRoundedToTheLastPlace(@ForAll long thousandths) {
    double value = Math.abs(thousandths / 1000.0);
    assertThat(Figures.fixed(value, 2)).matches("\\d+\\.\\d\\d");
    assertThat(Math.abs(Double.parseDouble(Figures.fixed(value, 2)) - value))
        .isLessThanOrEqualTo(0.005 + 2 * Math.ulp(value));
  }

  @Property(seed = "5", tries = 300)
  void aTimeIsSpeltAsJavaSpellsIt(@ForAll @LongRange(max = 253_402_300_799L) long second) {
    assertThat(Figures.instant(second)).isEqualTo(Instant.ofEpochSecond(second).toString());
  }

  @ParameterizedTest
  @ValueSource(strings = {"=A1", "+1", "-1", "@x", " =A1"})
  void aFormulaIsTextInCsv(String name) {
    assertThat(print("csv", name)).contains("\n'" + name + ",");
  }

  @Test
  void csvQuotesOnlyWhatWouldStartAnotherCell() {
    assertThat(print("csv", "a b#é\\", "b,", "c\"", "d;=1", ""))
        .isEqualTo("job_id,length\n,0\na b#é\\,6\n\"b,\",2\n\"c\"\"\",2\n\"d;=1\",4\n");
  }

  @Test
  void jsonHasOneLineOfAsciiForEachRow() {
    assertThat(print("json", "a\t\177", "é"))
        .isEqualTo(
            "[\n"
                + "{\"job_id\":\"a\\t\\u007f\",\"length\":3},\n"
                + "{\"job_id\":\"\\u00e9\",\"length\":1}\n"
                + "]\n");
  }

  @Test
  void idsSortByTheirNumbers() {
    assertThat(print("csv", "10", "7_10", "7_9")).isEqualTo("job_id,length\n7_9,3\n7_10,4\n10,2\n");
  }

  @Test
  void anEmptyListIsStillCsvOrJson() {
    assertThat(print("csv")).isEqualTo("job_id,length\n");
    assertThat(print("json")).isEqualTo("[]\n");
  }

  @Test
  void aListThatWouldFillTheHeapIsRefused() {
    Sheet<String> sheet = new Sheet<>(COLUMNS, new CsvFormat(), Optional.empty());
    String name = "x".repeat(1 << 20);
    assertThatThrownBy(() -> IntStream.range(0, 81).forEach(_ -> sheet.add(sheet.line(name))))
        .hasMessageContaining("--by");
  }

  @ParameterizedTest
  @CsvSource({
    "--format=xml,Choose one of: table",
    "--by=qos,Choose one of: user",
    "--sort=wasted_core_hour,wasted_core_hours",
    "--user=,--user is empty"
  })
  void wrongUseIsRefusedBeforeSacctRuns(String option, String hint) {
    Run run = Run.of("list", option);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(hint);
  }

  private static String print(String format, String... texts) {
    Sheet<String> sheet =
        new Sheet<>(
            COLUMNS,
            format.equals("csv")
                ? new CsvFormat()
                : format.equals("json") ? new JsonFormat() : new TableFormat(),
            Optional.of("job_id"));
    Stream.of(texts).map(sheet::line).forEach(sheet::add);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    sheet.print(
        false,
        Integer.MAX_VALUE,
        Footer.of(Columns.ofTotals(), new Totals()),
        new PrintStream(out, true, StandardCharsets.UTF_8));
    return out.toString(StandardCharsets.UTF_8);
  }
}
