package jobstats.insight.ledger;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.file.AtomicFile;
import jobstats.core.file.TextFile;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.json.JsonWriter;

/** A JSON array of objects, which is replaced whole or not at all. */
record LedgerFile(Path path) {
  static final String ADVICE = ".\nThe file was left as it is: mend it, or move it away.";
  private static final int MAX_BYTES = 64 << 20;

  /** Whoever deletes the last entry in an editor leaves a comma behind. */
  private static final JsonFactory JSON =
      new JsonFactoryBuilder().enable(JsonReadFeature.ALLOW_TRAILING_COMMA).build();

  /** The entries; none if the file is missing or blank. */
  List<LedgerEntry> read() {
    if (Files.notExists(path)) {
      return List.of();
    }
    String text = TextFile.read(path, MAX_BYTES);
    List<LedgerEntry> entries = new ArrayList<>();
    // LedgerEntry by entry, as a long ledger has more tokens than one JSON value may.
    try (JsonParser parser = JSON.createParser(text)) {
      if (parser.nextToken() == JsonToken.START_ARRAY) {
        while (parser.nextToken() == JsonToken.START_OBJECT) {
          JsonLocation start = parser.currentTokenLocation();
          String object = strict(parser);
          entries.add(
              new LedgerEntry(
                  path,
                  start.getLineNr(),
                  JsonReader.read(object, path + ":" + start.getLineNr() + ": this entry")));
        }
      }
      if (!text.isBlank()
          && (parser.currentToken() != JsonToken.END_ARRAY || parser.nextToken() != null)) {
        throw new Failure(
            path
                + ":"
                + parser.currentLocation().getLineNr()
                + ": the file must be one JSON array of objects"
                + ADVICE);
      }
      return entries;
    } catch (JsonProcessingException e) {
      throw new Failure(
          path
              + (e.getLocation() == null ? "" : ":" + e.getLocation().getLineNr())
              + ": damaged JSON: "
              + Printable.excerpt(
                  e.getOriginalMessage()
                      .split(" \\((start|for)|: (expected|was|enable|maybe)", -1)[0],
                  120)
              + ADVICE,
          e);
    } catch (IOException e) {
      throw Failure.of("cannot read " + path, e);
    }
  }

  /** The object that starts here, without trailing commas. */
  private static String strict(JsonParser parser) throws IOException {
    StringWriter object = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(object)) {
      do {
        out.copyCurrentEventExact(parser);
      } while (!out.getOutputContext().inRoot() && parser.nextToken() != null);
    }
    return object.toString();
  }

  /** Replaces the file, or the one that it links to. The caller holds the ledger's lock. */
  void write(List<Json> entries) {
    String text =
        entries.isEmpty()
            ? "[]\n"
            : entries.stream()
                .map(JsonWriter::compact)
                .collect(Collectors.joining(",\n  ", "[\n  ", "\n]\n"));
    if (text.length() > MAX_BYTES) {
      throw new Failure(
          path
              + " would grow past "
              + (MAX_BYTES >> 20)
              + " MiB. Move it away to start a new one, and limit --past with --since.");
    }
    try {
      AtomicFile.replace(path, text);
    } catch (IOException e) {
      throw Failure.of("cannot write " + path, e);
    }
  }
}
