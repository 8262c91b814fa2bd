# hitchless_nginx: the fixture in nginx.hpp, for tests and benchmarks.
find_program(HITCHLESS_NGINX nginx PATHS /usr/sbin REQUIRED)
find_program(HITCHLESS_OPENSSL openssl REQUIRED)

# Made once for each build folder, so that no test waits for them and no key is in the repository.
set(certificates ${CMAKE_CURRENT_BINARY_DIR}/certificates)
set(certify ${HITCHLESS_OPENSSL} req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc
            -days 3650)
file(MAKE_DIRECTORY ${certificates})
add_custom_command(OUTPUT ${certificates}/server.pem
    COMMAND ${certify} -subj "/CN=Hitchless test authority" -keyout ca.key -out ca.pem
    COMMAND ${certify} -subj /CN=localhost -keyout server.key -out server.pem
            -CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE
            -addext subjectAltName=IP:127.0.0.1,DNS:localhost
    WORKING_DIRECTORY ${certificates} VERBATIM)

add_library(hitchless_nginx STATIC ${CMAKE_CURRENT_LIST_DIR}/nginx.cpp ${certificates}/server.pem)
hitchless_enable_warnings(hitchless_nginx)
target_compile_features(hitchless_nginx PUBLIC cxx_std_20)
target_include_directories(hitchless_nginx PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(hitchless_nginx PRIVATE
    HITCHLESS_NGINX="${HITCHLESS_NGINX}" HITCHLESS_CERTIFICATES="${certificates}"
    HITCHLESS_SHARED_FOLDER="${PROJECT_SOURCE_DIR}/../shared")
