package jobstats.core.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.OptionalDouble;
import jobstats.core.fault.Failure;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTableTest {
  private static final CsvColumn TIME = CsvColumn.named("time", "time");
  private static final CsvColumn VALUE = CsvColumn.named("value", "value");

  private static CsvTable table(String text) {
    return CsvTable.parse(text, "t.csv", TIME, VALUE);
  }

  private static List<Instant> times(String... cells) {
    return table("time;value\n" + String.join(";1\n", cells) + ";1\n").times(TIME, ZoneOffset.UTC);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "time,value\n2025-01-31 13:00,1234.5\n",
        "Grid, \"2025\n\nTIME ; Value;;\n;;\n31.01.2025 13:00;1.234,5;;\n",
        "sep=;\nvalue;time\n1 234,5;2025-01-31T13:00Z",
        "time\tnote\tvalue\n# remark\n1/31/25 1:00 PM\t\t1234,5\n",
        "\"time\",\"value\"\n\"Jan 31, 2025 13:00\",\"1,234.50\"\n",
        "time|value\n31-Jan-25 14:00+01:00|1.2345E+03\ntime|value\n"
      })
  void readsWhatSpreadsheetsSave(String text) {
    assertThat(table(text).numbers(VALUE)).containsExactly(OptionalDouble.of(1234.5));
    assertThat(table(text).times(TIME, ZoneOffset.UTC))
        .containsExactly(Instant.parse("2025-01-31T13:00:00Z"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2025/1/31 13:00:00",
        "31/01/2025 13:00",
        "45688,5416666667",
        "1738328400",
        "2025-01-31 13:00:00.000 UTC",
        "Friday, 31 January 2025 13:00"
      })
  void readsOtherSpellingsOfATime(String cell) {
    assertThat(times(cell)).containsExactly(Instant.parse("2025-01-31T13:00:00Z"));
  }

  @Test
  void theColumnSettlesTheOrderOfDayAndMonth() {
    assertThat(times("01/02/2025", "13/02/2025")).startsWith(Instant.parse("2025-02-01T00:00:00Z"));
    assertThat(times("01/02/2025 23:00", "01/03/2025 00:00"))
        .startsWith(Instant.parse("2025-01-02T23:00:00Z"));
    assertThatThrownBy(() -> times("01/02/2025 10:00", "01/02/2025 11:00"))
        .hasMessageContainingAll("t.csv:2", "day or the month first");
  }

  @Test
  void theRepeatedHourOfAutumnIsTwoHours() {
    assertThat(
            table("time,value\n2025-10-26 02:00,1\n2025-10-26 02:00,2\n")
                .times(TIME, ZoneId.of("Europe/Paris")))
        .containsExactly(
            Instant.parse("2025-10-26T00:00:00Z"), Instant.parse("2025-10-26T01:00:00Z"));
  }

  @Test
  void theColumnSettlesTheDecimalMark() {
    assertThat(table("time;value\na;1,234\nb;7,5\nc;n/a").numbers(VALUE))
        .containsExactly(OptionalDouble.of(1.234), OptionalDouble.of(7.5), OptionalDouble.empty());
    assertThatThrownBy(() -> table("title\ntime;value\n\na;1,234\n").numbers(VALUE))
        .hasMessageContainingAll("t.csv:4", "1234 or 1.234");
  }

  @Test
  void skipsUnitsAndTotals() {
    CsvColumn share = CsvColumn.named("share", "share %");
    assertThat(
            CsvTable.parse("time,share %\n(UTC),%\n2025-01-31,41%\nTotal,41%", "t.csv", TIME, share)
                .numbers(share))
        .containsExactly(OptionalDouble.of(41));
  }

  @Test
  void namesWhatIsWrong() {
    assertThatThrownBy(() -> table("time,value\na,12,5\n"))
        .hasMessageContainingAll("t.csv:2", "more cells");
    assertThatThrownBy(() -> table("a,b\n")).hasMessageContaining("columns time and value");
    assertThatThrownBy(() -> table("time,value,Value\na,1,2").numbers(VALUE))
        .hasMessageContaining("has 2");
    assertThatThrownBy(() -> times("2025-02-30")).hasMessageContaining("is not a time");
  }

  @Property(seed = "7", tries = 300)
  void anyTextIsReadOrRefusedWithAMessage(
      @ForAll
          @Chars({'0', '1', '2', ',', ';', '.', '/', '-', ':', '"', ' ', '\n', 'e'})
          @StringLength(max = 40)
          String rows) {
    Throwable fault =
        catchThrowable(
            () -> {
              CsvTable table = table("time,value\n" + rows);
              assertThat(table.numbers(VALUE)).hasSize(table.size());
              assertThat(table.times(TIME, ZoneOffset.UTC)).hasSize(table.size());
            });
    assertThat(fault == null || fault instanceof Failure).as("%s", fault).isTrue();
  }
}
