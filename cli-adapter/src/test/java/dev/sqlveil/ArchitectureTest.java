package dev.sqlveil;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Lives in the one module that has all the others on its class path. */
class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("/dev/sqlveil/testing/"))
          .importPackages("dev.sqlveil");

  @Test
  void dependenciesPointFromTheAdaptersToTheCores() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .ensureAllClassesAreContainedInArchitecture()
        .layer("cli")
        .definedBy("dev.sqlveil.cli..")
        .layer("mcp")
        .definedBy("dev.sqlveil.mcp..")
        .layer("database")
        .definedBy("dev.sqlveil.database..")
        .layer("guard")
        .definedBy("dev.sqlveil.guard..")
        .layer("schema")
        .definedBy("dev.sqlveil.schema..")
        .layer("redaction")
        .definedBy("dev.sqlveil.redaction..")
        .whereLayer("cli")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("mcp")
        .mayOnlyBeAccessedByLayers("cli")
        .whereLayer("database")
        .mayOnlyBeAccessedByLayers("cli", "mcp")
        .whereLayer("schema")
        .mayNotAccessAnyLayer()
        .whereLayer("redaction")
        .mayNotAccessAnyLayer()
        .check(PRODUCT);
  }

  @ParameterizedTest(name = "{2}")
  @CsvSource({
    "dev.sqlveil.guard.., java.sql.. javax.sql.. java.net.., the guard decides without a database",
    "dev.sqlveil.redaction.., java.sql.. javax.sql.., redaction knows no SQL",
    "dev.sqlveil.mcp.., java.sql.. javax.sql.., tools reach a database only through the guard",
    "dev.sqlveil.schema, dev.sqlveil.schema.*.., the catalog does not know what is built on it",
  })
  void staysAwayFrom(String from, String to, String reason) {
    noClasses()
        .that()
        .resideInAPackage(from)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(to.split(" "))
        .because(reason)
        .check(PRODUCT);
  }

  @ParameterizedTest(name = "only {1} uses {0}")
  @CsvSource({
    "picocli.. com.zaxxer.. org.postgresql.. org.mariadb.. org.duckdb.., dev.sqlveil.cli..",
    "io.modelcontextprotocol.. reactor.., dev.sqlveil.mcp..",
    "dev.sqlveil.guard.*.., dev.sqlveil.guard.. dev.sqlveil.database..",
  })
  void isUsedInOneModule(String used, String users) {
    noClasses()
        .that()
        .resideOutsideOfPackages(users.split(" "))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(used.split(" "))
        .check(PRODUCT);
  }

  @Test
  void publicSignaturesHoldNoParserProtocolOrPoolTypes() {
    var api =
        resideInAnyPackage(
            "dev.sqlveil.redaction",
            "dev.sqlveil.schema..",
            "dev.sqlveil.guard",
            "dev.sqlveil.database..",
            "dev.sqlveil.mcp");
    var internal =
        resideInAnyPackage(
            "dev.sqlveil.guard.*..", "io.modelcontextprotocol..", "reactor..", "com.zaxxer..");
    assertThat(
            PRODUCT.that(api).stream()
                .filter(ArchitectureTest::isExported)
                .flatMap(type -> type.getMembers().stream())
                .filter(ArchitectureTest::isPublic)
                .filter(member -> member.getAllInvolvedRawTypes().stream().anyMatch(internal))
                .map(JavaMember::getFullName))
        .isEmpty();
  }

  private static boolean isExported(JavaClass type) {
    return isPublic(type)
        && type.getEnclosingClass().map(ArchitectureTest::isExported).orElse(true);
  }

  private static boolean isPublic(HasModifiers item) {
    return item.getModifiers().contains(JavaModifier.PUBLIC);
  }
}
