package jobstats.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import jobstats.cli.epilog.Epilog;
import jobstats.core.config.YamlFile;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("jobstats");

  @Test
  void packagesFormNoCycle() {
    slices().matching("jobstats.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void valuesAndArithmeticDoNoIo() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "jobstats.core.job",
            "jobstats.core.series",
            "jobstats.core.summary",
            "jobstats.core.js1")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "java.nio.file..",
            "java.net..",
            "java.sql..",
            "jobstats.core.http",
            "jobstats.core.process",
            "jobstats.core.sql")
        .check(PRODUCT);
  }

  @Test
  void theEpilogLoadsNeitherPicocliNorAnObjectMapper() {
    Set<String> reached =
        PRODUCT.get(Epilog.class).getTransitiveDependenciesFromSelf().stream()
            .map(dependency -> dependency.getTargetClass().getName())
            .collect(Collectors.toSet());
    assertThat(reached)
        .contains(YamlFile.class.getName())
        .noneMatch(name -> name.startsWith("picocli."));
    assertThat(
            PRODUCT.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .map(dependency -> dependency.getTargetClass())
                .map(JavaClass::getSimpleName))
        .doesNotContain("ObjectMapper");
  }

  /**
   * On two carrier threads, a native worker's first concurrent TLS queries once stalled for good.
   */
  @Test
  void theNativeBinaryUsesNoVirtualThreads() {
    noClasses()
        .should()
        .callMethod(Thread.class, "ofVirtual")
        .orShould()
        .callMethod(Thread.class, "startVirtualThread", Runnable.class)
        .orShould()
        .callMethod(Executors.class, "newVirtualThreadPerTaskExecutor")
        .check(PRODUCT);
  }
}
