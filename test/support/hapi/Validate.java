import ca.uhn.fhir.context.FhirContext;
import ca.uhn.fhir.context.support.DefaultProfileValidationSupport;
import ca.uhn.fhir.validation.FhirValidator;
import ca.uhn.fhir.validation.SingleValidationMessage;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.hl7.fhir.common.hapi.validation.support.CommonCodeSystemsTerminologyService;
import org.hl7.fhir.common.hapi.validation.support.InMemoryTerminologyServerValidationSupport;
import org.hl7.fhir.common.hapi.validation.support.SnapshotGeneratingValidationSupport;
import org.hl7.fhir.common.hapi.validation.support.ValidationSupportChain;
import org.hl7.fhir.common.hapi.validation.validator.FhirInstanceValidator;

/** Validates each line of the first file as an R4 resource, and writes each one's messages to the second as JSON. */
public class Validate {
  public static void main(String[] args) throws Exception {
    FhirContext context = FhirContext.forR4();
    FhirInstanceValidator rules = new FhirInstanceValidator(new ValidationSupportChain(
        new DefaultProfileValidationSupport(context),
        new InMemoryTerminologyServerValidationSupport(context),
        new CommonCodeSystemsTerminologyService(context),
        new SnapshotGeneratingValidationSupport(context)));
    rules.setAnyExtensionsAllowed(false);
    FhirValidator validator = context.newValidator().registerValidatorModule(rules);
    List<List<Map<String, String>>> results = new ArrayList<>();
    for (String line : Files.readAllLines(Path.of(args[0]))) {
      results.add(validator.validateWithResult(line).getMessages().stream().map(Validate::describe).toList());
    }
    new ObjectMapper().writeValue(Path.of(args[1]).toFile(), results);
    System.exit(0);
  }

  static Map<String, String> describe(SingleValidationMessage message) {
    return Map.of(
        "severity", message.getSeverity().getCode(),
        "where", String.valueOf(message.getLocationString()),
        "message", message.getMessage());
  }
}
