# hitchless_add_sample(<name> <libraries>...) builds sample_<name> from <name>.cpp. A sample checks
# its own outcome, so each is also a test.
function(hitchless_add_sample name)
    hitchless_add_program(sample_${name} SOURCES ${name}.cpp LIBRARIES hitchless::core ${ARGN})
    add_test(NAME Sample.${name} COMMAND sample_${name})
    set_tests_properties(Sample.${name} PROPERTIES LABELS samples)
endfunction()

hitchless_add_sample(boss_intro)
hitchless_add_sample(dialogue)
hitchless_add_sample(door)
hitchless_add_sample(patrol)
hitchless_add_sample(save_slots)
hitchless_add_sample(screen_fade)
hitchless_add_sample(spawn_wave)

if(HITCHLESS_BUILD_LOADERS)
    add_subdirectory(game)

    find_package(OpenGL QUIET COMPONENTS OpenGL EGL)
    if(TARGET OpenGL::OpenGL AND TARGET OpenGL::EGL)
        hitchless_add_sample(opengl_upload hitchless::loaders OpenGL::OpenGL OpenGL::EGL)
        # Mesa's software driver, whatever the machine has, and no shader cache in the home folder.
        set_tests_properties(Sample.opengl_upload PROPERTIES
            ENVIRONMENT "LIBGL_ALWAYS_SOFTWARE=1;MESA_SHADER_CACHE_DISABLE=true")
    else()
        message(STATUS "Skipping the OpenGL sample, which needs OpenGL and EGL")
    endif()
endif()

if(HITCHLESS_BUILD_NET)
    hitchless_add_sample(cloud_save hitchless::net)
    hitchless_add_sample(leaderboard hitchless::net)
endif()
