package matrixonewriter.value;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryCollection;
import org.locationtech.jts.geom.LinearRing;
import org.locationtech.jts.geom.Polygon;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKBReader;
import org.locationtech.jts.io.WKBWriter;
import org.locationtech.jts.io.WKTReader;

/** A geometry in two dimensions, read from WKT, WKB, or the SRID and WKB that MySQL sends. */
public final class Shape {
  private static final String NO_SHAPE =
      "is not a shape of two dimensions in WKT or WKB, such as POINT(12.5 41.25)";
  private static final Pattern HEX = Pattern.compile("(?:0x|\\\\x)?(\\p{XDigit}++)");
  private static final Pattern SRID_PREFIX = Pattern.compile("(?i)SRID=(\\d{1,9});");
  private static final int POINT_BYTES = 21;

  /** As in POINT or MULTIPOLYGON. */
  final String kind;

  /** The number of the coordinate system, or 0 if the value names none. */
  public final int srid;

  /** One spelling for each shape, with every digit of each coordinate. */
  public final String wkt;

  private Shape(Geometry geometry, int srid) throws Refusal {
    this.srid = srid;
    kind = kindOf(geometry);
    StringBuilder text = new StringBuilder();
    appendTagged(geometry, text);
    wkt = text.toString();
  }

  public static Shape of(Object value) throws Refusal {
    try {
      // The fourth byte of each binary form is zero, which it never is in text.
      return value instanceof byte[] && startsAsBinary((byte[]) value)
          ? fromBytes((byte[]) value)
          : fromText(Values.trim(Values.text(value)));
    } catch (ParseException | IOException | IllegalArgumentException | StackOverflowError e) {
      // JTS throws the last two for an open ring, and for collections nested without end.
      throw new Refusal(NO_SHAPE);
    }
  }

  private static boolean startsAsBinary(byte[] bytes) {
    return bytes.length > 3 && bytes[3] == 0;
  }

  private static Shape fromText(String text) throws ParseException, IOException, Refusal {
    Matcher hex = HEX.matcher(text);
    if (hex.matches() && hex.group(1).length() % 2 == 0) {
      return fromBytes(WKBReader.hexToBytes(hex.group(1)));
    }
    Matcher prefix = SRID_PREFIX.matcher(text);
    boolean prefixed = prefix.lookingAt();
    // MySQL writes GEOMCOLLECTION at times, and "()" for an empty one.
    String standard =
        text.substring(prefixed ? prefix.end() : 0)
            .toUpperCase(Locale.ROOT)
            .replace("GEOMCOLLECTION", "GEOMETRYCOLLECTION")
            .replace("COLLECTION()", "COLLECTION EMPTY");
    StringReader rest = new StringReader(standard);
    Geometry geometry = new WKTReader().read(rest);
    if (rest.read() >= 0 || !(standard.endsWith(")") || standard.endsWith("EMPTY"))) {
      throw new Refusal(NO_SHAPE);
    }
    return new Shape(geometry, prefixed ? Integer.parseInt(prefix.group(1)) : 0);
  }

  private static Shape fromBytes(byte[] bytes) throws ParseException, Refusal {
    // After MySQL's SRID comes a 1. In WKB only a big-endian point has one there, and no type
    // after.
    boolean sridFirst =
        bytes.length > 8 && bytes.length != POINT_BYTES && bytes[4] == 1 && bytes[5] != 0;
    byte[] wkb = sridFirst ? Arrays.copyOfRange(bytes, Integer.BYTES, bytes.length) : bytes;
    Geometry geometry = new WKBReader().read(wkb);
    // JTS ignores surplus bytes and closes open rings. Either changes the length.
    int sridBytes = geometry.getSRID() == 0 ? 0 : Integer.BYTES;
    if (new WKBWriter().write(geometry).length + sridBytes != wkb.length) {
      throw new Refusal(NO_SHAPE);
    }
    return new Shape(
        geometry,
        sridFirst ? ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).getInt() : geometry.getSRID());
  }

  private static String kindOf(Geometry geometry) {
    return geometry instanceof LinearRing
        ? "LINESTRING"
        : geometry.getGeometryType().toUpperCase(Locale.ROOT);
  }

  /** JTS's own writer stops at 16 decimal places. */
  private static void appendTagged(Geometry geometry, StringBuilder text) throws Refusal {
    text.append(kindOf(geometry));
    appendBody(geometry, text);
  }

  private static void appendBody(Geometry geometry, StringBuilder text) throws Refusal {
    if (geometry instanceof GeometryCollection
        ? geometry.getNumGeometries() == 0
        : geometry.isEmpty()) {
      text.append(" EMPTY");
      return;
    }
    text.append('(');
    if (geometry instanceof GeometryCollection) {
      for (int index = 0; index < geometry.getNumGeometries(); index++) {
        if (geometry.getClass() == GeometryCollection.class) {
          appendTagged(geometry.getGeometryN(index), text);
        } else {
          appendBody(geometry.getGeometryN(index), text);
        }
        text.append(',');
      }
    } else if (geometry instanceof Polygon) {
      Polygon polygon = (Polygon) geometry;
      for (int hole = -1; hole < polygon.getNumInteriorRing(); hole++) {
        appendBody(hole < 0 ? polygon.getExteriorRing() : polygon.getInteriorRingN(hole), text);
        text.append(',');
      }
    } else {
      for (Coordinate point : geometry.getCoordinates()) {
        if (!point.isValid() || !Double.isNaN(point.getZ()) || !Double.isNaN(point.getM())) {
          throw new Refusal(NO_SHAPE);
        }
        text.append(point.x).append(' ').append(point.y).append(',');
      }
    }
    text.setCharAt(text.length() - 1, ')');
  }
}
