package jobstats.lab;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaCall;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jobstats.core.config.YamlFile;
import jobstats.epilog.Epilog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("jobstats")
          .that(DescribedPredicate.not(JavaClass.Predicates.resideInAPackage("jobstats.lab..")));

  @ParameterizedTest
  @CsvSource({
    "core, core",
    "epilog, core",
    "energy, core",
    "insight, core energy",
    "node, core",
    "cli, core epilog energy insight node backfill",
    "service, core",
    "backfill, core service energy",
    "web, core service energy insight"
  })
  void aModuleUsesOnlyThoseBelowIt(String module, String allowed) {
    Set<String> used =
        PRODUCT.stream()
            .filter(type -> moduleOf(type).equals(module))
            .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
            .map(dependency -> moduleOf(dependency.getTargetClass()))
            .collect(Collectors.toSet());

    assertThat(used).contains(module).isSubsetOf(("  " + module + " " + allowed).split(" ", -1));
  }

  @Test
  void frontEndsLeaveSummariesToTheReadPath() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "jobstats.cli.report..",
            "jobstats.cli.list..",
            "jobstats.cli.energy..",
            "jobstats.cli.footprint..",
            "jobstats.web.page..",
            "jobstats.web.review..",
            "jobstats.web.usage..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("jobstats.core.js1..", "jobstats.core.pipeline..")
        .check(PRODUCT);
  }

  @Test
  void noTwoFilesShareAName() {
    assertThat(
            PRODUCT.stream()
                .filter(JavaClass::isTopLevelClass)
                .map(JavaClass::getSimpleName)
                .filter(name -> !Set.of("Main", "package-info").contains(name)))
        .doesNotHaveDuplicates();
  }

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
        .that()
        .resideOutsideOfPackages("jobstats.web..")
        .should()
        .callMethod(Thread.class, "ofVirtual")
        .orShould()
        .callMethod(Thread.class, "startVirtualThread", Runnable.class)
        .orShould()
        .callMethod(Executors.class, "newVirtualThreadPerTaskExecutor")
        .check(PRODUCT);
  }

  /** Its classes start when it is built, and would keep what they learnt of that host. */
  @Test
  void noStaticFieldOfTheNativeBinaryDependsOnTheHost() {
    List<String> calls =
        PRODUCT.stream()
            .filter(type -> !moduleOf(type).equals("web"))
            .flatMap(type -> type.getStaticInitializer().stream())
            .flatMap(ArchitectureTest::callsBelow)
            .toList();

    assertThat(calls)
        .contains("java.util.regex.Pattern.compile")
        .noneMatch(
            call ->
                call.matches(
                    "java\\.lang\\.(System\\.(?!arraycopy).*|(Runtime|Thread|ProcessHandle)\\..*)"
                        + "|java\\.nio\\.file\\.Files\\..*|.*Random\\..*|java\\.net\\.Inet.*"
                        + "|java\\..*\\.(now|system|systemDefault|getDefault)"));
  }

  /** All that {@code start} calls, also through our own methods. */
  private static Stream<String> callsBelow(JavaCodeUnit start) {
    Set<JavaCodeUnit> seen = new HashSet<>(Set.of(start));
    Deque<JavaCodeUnit> open = new ArrayDeque<>(seen);
    List<String> calls = new ArrayList<>();
    while (!open.isEmpty()) {
      for (JavaCall<?> call : open.remove().getCallsFromSelf()) {
        if (call.isDeclaredInLambda()) {
          continue;
        }
        calls.add(call.getTargetOwner().getName() + "." + call.getName());
        if (!moduleOf(call.getTargetOwner()).isEmpty()) {
          call.getTarget().resolveMember().filter(seen::add).ifPresent(open::add);
        }
      }
    }
    return calls.stream();
  }

  /** Empty for a library's class. */
  private static String moduleOf(JavaClass type) {
    String[] words = type.getPackageName().split("\\.", -1);
    return words[0].equals("jobstats") ? words[1] : "";
  }
}
