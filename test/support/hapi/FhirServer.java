import ca.uhn.fhir.context.FhirContext;
import ca.uhn.fhir.parser.StrictErrorHandler;
import ca.uhn.fhir.rest.annotation.IdParam;
import ca.uhn.fhir.rest.annotation.Read;
import ca.uhn.fhir.rest.annotation.Transaction;
import ca.uhn.fhir.rest.annotation.TransactionParam;
import ca.uhn.fhir.rest.api.QualifiedParamList;
import ca.uhn.fhir.rest.param.TokenParam;
import ca.uhn.fhir.rest.server.IResourceProvider;
import ca.uhn.fhir.rest.server.RestfulServer;
import ca.uhn.fhir.rest.server.exceptions.InvalidRequestException;
import ca.uhn.fhir.rest.server.exceptions.PreconditionFailedException;
import ca.uhn.fhir.rest.server.exceptions.ResourceNotFoundException;
import ca.uhn.fhir.rest.server.exceptions.ResourceVersionConflictException;
import ca.uhn.fhir.util.UrlUtil;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;
import org.hl7.fhir.r4.model.*;

/** A FHIR server in memory, on HAPI's server library. It prints its port, and ends when its input does. */
public class FhirServer {
  static final FhirContext CONTEXT = FhirContext.forR4().setParserErrorHandler(new StrictErrorHandler());
  /** By "Type/id". */
  static final Map<String, Resource> STORED = new ConcurrentHashMap<>();

  public static void main(String[] args) throws Exception {
    CONTEXT.getParserOptions().setOverrideResourceIdWithBundleEntryFullUrl(false);
    CONTEXT.getParserOptions().setAutoContainReferenceTargetsWithNoId(false);
    RestfulServer fhir = new RestfulServer(CONTEXT);
    for (var type : List.of(Patient.class, DiagnosticReport.class, Observation.class, Device.class, Provenance.class)) {
      fhir.registerProvider(new Reader(type));
    }
    fhir.registerProvider(new Transactions());
    ServletContextHandler servlets = new ServletContextHandler();
    servlets.addServlet(new ServletHolder(fhir), "/fhir/*");
    Server jetty = new Server(new InetSocketAddress("127.0.0.1", 0));
    jetty.setHandler(servlets);
    jetty.start();
    System.out.println("port " + jetty.getURI().getPort());
    System.in.readAllBytes();
    System.exit(0);
  }

  public record Reader(Class<? extends Resource> type) implements IResourceProvider {
    @Override
    public Class<? extends Resource> getResourceType() {
      return type;
    }

    @Read
    public org.hl7.fhir.instance.model.api.IBaseResource read(@IdParam IdType id) {
      Resource found = STORED.get(type.getSimpleName() + "/" + id.getIdPart());
      if (found == null) throw new ResourceNotFoundException(id);
      return found.copy();
    }
  }

  public static class Transactions {
    /** Takes PUTs only. It checks every entry before it stores any. */
    @Transaction
    public synchronized Bundle transaction(@TransactionParam Bundle bundle) {
      Map<String, String> urls = new HashMap<>();
      for (var entry : bundle.getEntry()) {
        var request = entry.getRequest();
        if (request.getMethod() != Bundle.HTTPVerb.PUT) throw new InvalidRequestException("only PUT is supported");
        if (urls.put(entry.getFullUrl(), request.getUrl()) != null) throw new InvalidRequestException("a repeated fullUrl");
        if (request.hasIfMatch() && !request.getIfMatch().equals("W/\"" + versionOf(request.getUrl()) + "\"")) {
          throw new ResourceVersionConflictException(request.getUrl() + " has another version");
        }
      }
      for (var entry : bundle.getEntry()) {
        for (Reference reference : CONTEXT.newTerser().getAllPopulatedChildElementsOfType(entry.getResource(), Reference.class)) {
          if (reference.hasReference()) reference.setReference(resolve(reference.getReference(), urls)).setResource(null);
        }
      }
      Bundle response = new Bundle().setType(Bundle.BundleType.TRANSACTIONRESPONSE);
      for (var entry : bundle.getEntry()) {
        String url = entry.getRequest().getUrl();
        int version = versionOf(url) + 1;
        entry.getResource().setId(url + "/_history/" + version).getMeta().setVersionId(String.valueOf(version));
        STORED.put(url, entry.getResource());
        response.addEntry().getResponse().setStatus(version == 1 ? "201 Created" : "200 OK");
      }
      return response;
    }
  }

  static int versionOf(String url) {
    return STORED.containsKey(url) ? Integer.parseInt(STORED.get(url).getMeta().getVersionId()) : 0;
  }

  static String resolve(String reference, Map<String, String> urls) {
    if (urls.containsKey(reference)) return urls.get(reference);
    if (STORED.containsKey(reference)) return reference;
    if (!reference.startsWith("Patient?")) throw new InvalidRequestException("nothing is at " + reference);
    List<String> matches = findPatients(UrlUtil.parseQueryString(reference.substring("Patient?".length())).get("identifier")[0]);
    if (matches.isEmpty()) throw new ResourceNotFoundException("no resource matches " + reference);
    if (matches.size() > 1) throw new PreconditionFailedException("several resources match " + reference);
    return matches.get(0);
  }

  /** HAPI's own code splits the value into alternatives, and each into its system and its code. */
  static List<String> findPatients(String value) {
    List<String> matches = new ArrayList<>();
    for (String alternative : QualifiedParamList.splitQueryStringByCommasIgnoreEscape(null, value)) {
      TokenParam token = new TokenParam();
      token.setValueAsQueryToken(CONTEXT, "identifier", null, alternative);
      STORED.forEach((url, resource) -> {
        if (!(resource instanceof Patient patient)) return;
        Identifier id = patient.getIdentifierFirstRep();
        if (id.getSystem().equals(token.getSystem()) && id.getValue().equals(token.getValue())) matches.add(url);
      });
    }
    return matches;
  }
}
