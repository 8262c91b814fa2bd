#pragma once

// Writes image files, well-formed or not, for the decoders to read.

#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace hitchless::test {

std::string bytes(std::initializer_list<int> values);
std::string big_endian(std::size_t value, int size);
std::string little_endian(std::size_t value, int size);
std::string repeated(std::string_view piece, std::size_t count);

struct PngHeader {
    std::size_t width = 1;
    std::size_t height = 1;
    int colour_type = 6;
    int depth = 8;
    bool interlaced = false;
};

std::string png_chunk(const std::string& type, const std::string& data);
std::string zlib_compressed(std::string_view data);
/// A signature, IHDR, `chunks` and IEND.
std::string png_of_chunks(const PngHeader& header, const std::string& chunks);
/// `rows` have their filter bytes. `chunks` go before the one IDAT.
std::string png_file(const PngHeader& header, std::string_view rows,
                     const std::string& chunks = "");
/// Random samples under a random mix of filters, with a full palette and perhaps transparency.
std::string random_png(const PngHeader& header, std::mt19937& random);

enum class JpegColours : std::uint8_t { grey, ycbcr, cmyk, ycck };

struct JpegOptions {
    JpegColours colours = JpegColours::ycbcr;
    bool progressive = false;
    bool adobe_marker = false;
    bool arithmetic = false;
    bool scan_per_coefficient = false;
};

/// 33x17 pixels that all have the samples `pixel`: grey, RGB or CMYK.
std::string jpeg_file(const std::string& pixel, JpegOptions options = {});

struct BmpHeader {
    int width = 2;
    int height = 2;
    std::size_t bits = 24;
    std::size_t compression = 0;
    std::size_t size = 40;
};

/// `extra` follows the first 40 bytes of the header: masks, a palette or a gap.
std::string bmp_file(const BmpHeader& header, const std::string& extra, const std::string& data);

struct TgaHeader {
    int type = 2;
    int bits = 24;
    int descriptor = 0x20;
    std::size_t first_colour = 0;
    std::size_t width = 2;
    std::size_t height = 2;
};

/// `palette` has three bytes a colour.
std::string tga_file(const TgaHeader& header, const std::string& palette, const std::string& data);

struct GifHeader {
    std::size_t width = 2;
    std::size_t height = 2;
    std::size_t frame_height = height;
    bool interlaced = false;
};

/// A red, green, blue and white palette, and one frame of the LZW `codes`. Code 4 clears the
/// table and 5 ends the data.
std::string gif_file(const GifHeader& header, const std::vector<unsigned>& codes,
                     const std::string& extensions = "");

struct PsdHeader {
    std::size_t channels = 3;
    std::size_t depth = 8;
    bool compressed = false;
    bool merged_transparency = false;
    std::size_t width = 2;
    std::size_t height = 1;
};

std::string psd_file(const PsdHeader& header, const std::string& data);

struct Sample {
    std::string name;
    std::string file;
    std::string pixels;  ///< RGBA.
};

/// Small files of each variant of BMP, TGA, GIF, PSD, PNM and HDR, none with a byte to spare.
std::vector<Sample> samples();

}  // namespace hitchless::test
