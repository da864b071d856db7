package jobstats.cli.footprint;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.util.Collection;
import java.util.List;
import java.util.stream.DoubleStream;
import jobstats.core.csv.CsvWriter;
import jobstats.core.json.JsonWriter;
import jobstats.core.text.Figures;

/** Writes millions of numbers as JSON or CSV, with twelve significant digits and no exponent. */
final class SeriesWriter {
  private static final int SIGNIFICANT = 12;
  private static final double[] POWERS =
      DoubleStream.iterate(1, power -> power * 10).limit(23).toArray();

  private SeriesWriter() {}

  /** Prints an object that has a line for each field. */
  static void printJson(PrintStream target, JsonWriter.Writing fields) {
    Separators separators =
        Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
            .withArrayEmptySeparator("");
    JsonWriter.stream(
        new OutputStreamWriter(target, UTF_8),
        json -> {
          json.setPrettyPrinter(new DefaultPrettyPrinter(separators).withArrayIndenter(null));
          json.writeStartObject();
          fields.to(json);
          json.writeEndObject();
          json.writeRaw('\n');
        });
  }

  static void field(JsonGenerator json, String name, double value) throws IOException {
    json.writeFieldName(name);
    number(json, value);
  }

  static void field(JsonGenerator json, String name, double[] series) throws IOException {
    json.writeArrayFieldStart(name);
    for (double value : series) {
      number(json, value);
    }
    json.writeEndArray();
  }

  static void printCsv(PrintStream target, List<String> header, CsvWriter.Rows rows) {
    CsvWriter.write(
        new OutputStreamWriter(target, UTF_8),
        csv -> {
          for (String name : header) {
            csv.text(name);
          }
          csv.endRow();
          rows.writeTo(csv);
        });
  }

  /** Ends a row with each series' value for that hour. A series that has ended has 0. */
  static void endRow(CsvWriter csv, Collection<double[]> columns, int hour) throws IOException {
    for (double[] series : columns) {
      double value = hour < series.length ? series[hour] : 0;
      csv.number(Double.isNaN(value) ? "" : spell(value));
    }
    csv.endRow();
  }

  private static void number(JsonGenerator json, double value) throws IOException {
    if (Double.isNaN(value)) {
      json.writeNull();
    } else {
      json.writeNumber(spell(value));
    }
  }

  static String spell(double value) {
    if (value == Math.rint(value) && value >= 0 && value < 1e15) {
      return Long.toString((long) value);
    }
    // The binary exponent gives the decimal one to within 1, which costs at most one digit.
    int decimals = SIGNIFICANT - 1 - (int) Math.floor(Math.getExponent(value) * 0.30103);
    if (value < 0 || decimals < 0 || decimals >= POWERS.length) {
      return Figures.significant(value, SIGNIFICANT);
    }
    long digits = Math.round(value * POWERS[decimals]);
    for (; decimals > 0 && digits % 10 == 0; decimals--) {
      digits /= 10;
    }
    return Figures.scaled(digits, decimals);
  }
}
