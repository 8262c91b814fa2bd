#include "writers.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include <jpeglib.h>
#include <libdeflate.h>

namespace hitchless::test {

std::string bytes(std::initializer_list<int> values) {
    std::string result;
    for (const int value : values) result += static_cast<char>(value);
    return result;
}

std::string little_endian(std::size_t value, int size) {
    std::string result;
    for (; size > 0; --size, value >>= 8) result += static_cast<char>(value);
    return result;
}

std::string big_endian(std::size_t value, int size) {
    const std::string reversed = little_endian(value, size);
    return {reversed.rbegin(), reversed.rend()};
}

std::string repeated(std::string_view piece, std::size_t count) {
    std::string result;
    for (; count > 0; --count) result += piece;
    return result;
}

std::string png_chunk(const std::string& type, const std::string& data) {
    const std::string body = type + data;
    return big_endian(data.size(), 4) + body +
           big_endian(libdeflate_crc32(0, body.data(), body.size()), 4);
}

std::string zlib_compressed(std::string_view data) {
    libdeflate_compressor* compressor = libdeflate_alloc_compressor(1);
    std::string result(libdeflate_zlib_compress_bound(compressor, data.size()), 0);
    result.resize(libdeflate_zlib_compress(compressor, data.data(), data.size(), result.data(),
                                           result.size()));
    libdeflate_free_compressor(compressor);
    return result;
}

std::string png_of_chunks(const PngHeader& header, const std::string& chunks) {
    const std::string fields = big_endian(header.width, 4) + big_endian(header.height, 4) +
                               bytes({header.depth, header.colour_type, 0, 0, header.interlaced});
    return "\x89PNG\r\n\x1A\n" + png_chunk("IHDR", fields) + chunks + png_chunk("IEND", "");
}

std::string png_file(const PngHeader& header, std::string_view rows, const std::string& chunks) {
    return png_of_chunks(header, chunks + png_chunk("IDAT", zlib_compressed(rows)));
}

std::string random_png(const PngHeader& header, std::mt19937& random) {
    // Small steps make the ties in Paeth's predictor, and the pixels that match a colour key.
    const unsigned range = random() % 2 == 0 ? 256 : 2;
    const auto noise = [&](std::size_t size, unsigned limit) {
        std::string result(size, 0);
        for (char& byte : result) byte = static_cast<char>(random() % limit);
        return result;
    };
    constexpr std::size_t channels_of_type[] = {1, 0, 3, 1, 2, 0, 4};
    const std::size_t channels = channels_of_type[header.colour_type];
    const auto depth = static_cast<std::size_t>(header.depth);
    const std::string filters = noise(1 + random() % 8, 5);

    std::string rows;
    const auto add_pass = [&](std::size_t left, std::size_t top, std::size_t across,
                              std::size_t down) {
        const std::size_t width = (header.width + across - 1 - left) / across;
        for (std::size_t y = top; y < header.height && width > 0; y += down) {
            rows += filters[random() % filters.size()];
            rows += noise((width * channels * depth + 7) / 8, range);
        }
    };
    const std::size_t coarsest = header.interlaced ? 8 : 1;
    add_pass(0, 0, coarsest, coarsest);
    for (std::size_t step = coarsest; step > 1; step /= 2) {
        add_pass(step / 2, 0, step, step);
        add_pass(0, step / 2, step / 2, step);
    }

    std::string chunks;
    if (header.colour_type == 3) {
        chunks = png_chunk("PLTE", noise(std::size_t{3} << depth, 256));
        chunks += png_chunk("tRNS", noise(1 + random() % (1U << depth), 256));
    } else if (channels % 2 == 1 && random() % 2 == 0) {
        chunks = png_chunk("tRNS", repeated(bytes({0, 1}), channels));
    }
    return png_file(header, rows, chunks);
}

std::string jpeg_file(const std::string& pixel, JpegOptions options) {
    jpeg_compress_struct info{};
    jpeg_error_mgr errors{};
    info.err = jpeg_std_error(&errors);
    jpeg_create_compress(&info);
    unsigned char* memory = nullptr;
    unsigned long size = 0;
    jpeg_mem_dest(&info, &memory, &size);

    constexpr J_COLOR_SPACE given[] = {JCS_GRAYSCALE, JCS_RGB, JCS_CMYK, JCS_CMYK};
    constexpr J_COLOR_SPACE stored[] = {JCS_GRAYSCALE, JCS_YCbCr, JCS_CMYK, JCS_YCCK};
    info.image_width = 33;
    info.image_height = 17;
    info.input_components = static_cast<int>(pixel.size());
    info.in_color_space = given[static_cast<int>(options.colours)];
    jpeg_set_defaults(&info);
    jpeg_set_colorspace(&info, stored[static_cast<int>(options.colours)]);
    jpeg_set_quality(&info, 100, TRUE);
    info.write_Adobe_marker = options.adobe_marker;
    info.arith_code = options.arithmetic;
    if (options.progressive) jpeg_simple_progression(&info);
    std::vector<jpeg_scan_info> scans;
    if (options.scan_per_coefficient) {
        for (int component = 0; component < info.num_components; ++component) {
            for (int i = 0; i < 64; ++i) scans.push_back({1, {component}, i, i, 0, 0});
        }
        info.scan_info = scans.data();
        info.num_scans = static_cast<int>(scans.size());
    }

    jpeg_start_compress(&info, TRUE);
    std::string samples = repeated(pixel, info.image_width);
    auto* row = reinterpret_cast<JSAMPROW>(samples.data());
    while (info.next_scanline < info.image_height) jpeg_write_scanlines(&info, &row, 1);
    jpeg_finish_compress(&info);
    jpeg_destroy_compress(&info);
    std::string file(reinterpret_cast<const char*>(memory), size);
    std::free(memory);
    return file;
}

std::string bmp_file(const BmpHeader& header, const std::string& extra, const std::string& data) {
    const int side_size = header.size == 12 ? 2 : 4;
    std::string fields = little_endian(header.size, 4) +
                         little_endian(static_cast<std::size_t>(header.width), side_size) +
                         little_endian(static_cast<std::size_t>(header.height), side_size) +
                         little_endian(1, 2) + little_endian(header.bits, 2) +
                         little_endian(header.compression, 4);
    fields.resize(std::min<std::size_t>(header.size, 40));
    fields += extra;
    return "BM" + little_endian(0, 8) + little_endian(14 + fields.size(), 4) + fields + data;
}

std::string tga_file(const TgaHeader& header, const std::string& palette, const std::string& data) {
    return bytes({2, !palette.empty(), header.type}) + little_endian(header.first_colour, 2) +
           little_endian(palette.size() / 3, 2) + little_endian(palette.empty() ? 0 : 24, 5) +
           little_endian(header.width, 2) + little_endian(header.height, 2) +
           bytes({header.bits, header.descriptor}) + "ID" + palette + data;
}

std::string gif_file(const GifHeader& header, const std::vector<unsigned>& codes,
                     const std::string& extensions) {
    std::string data;
    std::size_t position = 0;
    unsigned next_code = 5;
    for (const unsigned code : codes) {
        for (unsigned bit = 0; next_code >> bit != 0; ++bit, ++position) {
            if (position % 8 == 0) data += '\0';
            data.back() = static_cast<char>(data.back() +
                                            static_cast<int>((code >> bit & 1) << position % 8));
        }
        next_code = code == 4 ? 5 : std::min(next_code + 1, 4095U);
    }
    std::string blocks;
    for (std::size_t start = 0; start < data.size(); start += 255) {
        const std::string block = data.substr(start, 255);
        blocks += static_cast<char>(block.size()) + block;
    }
    const std::string width = little_endian(header.width, 2);
    return "GIF89a" + width + little_endian(header.height, 2) + bytes({0x81, 2, 0}) +
           bytes({255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 255}) + extensions +
           bytes({0x2C, 0, 0, 0, 0}) + width + little_endian(header.frame_height, 2) +
           bytes({header.interlaced ? 0x40 : 0, 2}) + blocks + bytes({0, 0x3B});
}

std::string psd_file(const PsdHeader& header, const std::string& data) {
    const std::string layers = header.merged_transparency ? bytes({0, 0, 0, 2, 255, 255}) : "";
    return "8BPS" + big_endian(1, 2) + big_endian(header.channels, 8) +
           big_endian(header.height, 4) + big_endian(header.width, 4) +
           big_endian(header.depth, 2) + big_endian(header.channels < 3 ? 1 : 3, 2) +
           big_endian(0, 8) + big_endian(layers.size(), 4) + layers +
           big_endian(header.compressed, 2) + data;
}

}  // namespace hitchless::test
