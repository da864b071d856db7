package jobstats.core.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class SacctOutputTest {
  private static final String END = "\037k3y|";
  private static final List<Field> FIELDS = List.of(Field.RAW_ID, Field.COMMENT);

  /** Reads from a pipe that gives {@code piece} bytes at a time. */
  private static List<String> read(String output, int piece) throws IOException {
    InputStream pipe =
        new ByteArrayInputStream(output.getBytes(UTF_8)) {
          @Override
          public synchronized int read(byte[] bytes, int offset, int length) {
            return super.read(bytes, offset, Math.min(length, piece));
          }
        };
    List<String> rows = new ArrayList<>();
    new SacctOutput(END, FIELDS)
        .read(pipe, 0, row -> rows.add(row.get(Field.RAW_ID) + "=" + row.get(Field.COMMENT)));

    return rows;
  }

  @Test
  void textThatLooksLikeARowStaysInItsField() throws IOException {
    assertThat(read("7" + END + "a|\n8|JS1:None|\037\n" + END + "\n9" + END + END + "\n", 4096))
        .containsExactly("7=a|\n8|JS1:None|\037\n", "9=");
  }

  @Test
  void readsAFieldLongerThanItsBuffer() throws IOException {
    assertThat(read("7" + END + "é".repeat(100_000) + END + "\n", 4096))
        .containsExactly("7=" + "é".repeat(100_000));
  }

  @Test
  void noOutputIsNoRows() throws IOException {
    assertThat(read("", 1)).isEmpty();
  }

  @Test
  void refusesOutputThatIsCutOff() {
    assertThatThrownBy(() -> read("7" + END + "JS1:H4", 4096))
        .hasMessageContaining("does not end with a whole row");
  }

  @Property(seed = "8")
  void anyTextSurvivesAnyPieces(
      @ForAll @Size(max = 5) List<String> comments, @ForAll @IntRange(min = 1, max = 9) int piece)
      throws IOException {
    String output =
        comments.stream()
            .map(comment -> "7" + END + comment + END + "\n")
            .collect(Collectors.joining());
    assertThat(read(output, piece))
        .isEqualTo(comments.stream().map(comment -> "7=" + comment).toList());
  }
}
