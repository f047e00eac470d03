// Asks the first Vulkan device, with all its features on and under Khronos's validation layer, to
// make a pipeline of each shader. Each line of the input is
//     FILE SET TYPE COUNT BYTES PUSH ATTRIBUTES
// Beside a storage buffer at set 0 and binding 0, the shader has COUNT descriptors of that
// VkDescriptorType at binding 1 of SET, a buffer among them having BYTES, and PUSH bytes of push
// constants. With ATTRIBUTES it is a vertex shader. Each line of the output is "FILE takes" or
// "FILE refuses". Nothing is destroyed, since the process ends soon.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

enum { MOST = 256, MOST_WORDS = 1 << 16 };

typedef struct Question {
    const char *file;
    uint32_t set, type, count, bytes, push, attributes;
} Question;

static bool refused;

static VkBool32 on_error(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                         VkDebugUtilsMessageTypeFlagsEXT type,
                         const VkDebugUtilsMessengerCallbackDataEXT *message, void *data) {
    (void)severity, (void)type, (void)data;
    fprintf(stderr, "%s\n", message->pMessage);
    refused = true;
    return VK_TRUE;
}

static VkPhysicalDevice first_device(void) {
    const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info = {
        VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &application,
        .enabledLayerCount = 1,
        .ppEnabledLayerNames = (const char *[]){"VK_LAYER_KHRONOS_validation"},
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = (const char *[]){VK_EXT_DEBUG_UTILS_EXTENSION_NAME}};
    VkInstance instance = NULL;
    if (vkCreateInstance(&info, NULL, &instance) != VK_SUCCESS)
        return NULL;
    const VkDebugUtilsMessengerCreateInfoEXT listener = {
        VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT, .pfnUserCallback = on_error};
    VkDebugUtilsMessengerEXT messenger = NULL;
    ((PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(
        instance, "vkCreateDebugUtilsMessengerEXT"))(instance, &listener, NULL, &messenger);
    VkPhysicalDevice physical = NULL;
    vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical);
    return physical;
}

// Those about shaders, but for AMD's provisional ones, which need others. Returns how many.
static uint32_t list_extensions(VkPhysicalDevice physical, const char **names) {
    static VkExtensionProperties all[MOST];
    uint32_t total = MOST;
    uint32_t count = 0;
    vkEnumerateDeviceExtensionProperties(physical, NULL, &total, all);
    for (uint32_t i = 0; i < total; i++) {
        const char *name = all[i].extensionName;
        if ((strstr(name, "_shader_") || strstr(name, "_workgroup_")) && !strstr(name, "_AMDX_"))
            names[count++] = name;
    }
    return count;
}

static VkDevice open_device(VkPhysicalDevice physical) {
    VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR layout = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR,
        .pNext = NULL};
    VkPhysicalDeviceShaderClockFeaturesKHR clocks = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR, .pNext = &layout};
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT floats = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT, .pNext = &clocks};
    VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT more_floats = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT, .pNext = &floats};
    VkPhysicalDeviceVulkan13Features third = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                              .pNext = &more_floats};
    VkPhysicalDeviceVulkan12Features second = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &third};
    VkPhysicalDeviceVulkan11Features first = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                              .pNext = &second};
    VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                          .pNext = &first};
    vkGetPhysicalDeviceFeatures2(physical, &features);
    if (!layout.workgroupMemoryExplicitLayout)
        clocks.pNext = NULL;
    const char *extensions[MOST];
    const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueCount = 1, .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     &features,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue,
                                     .enabledExtensionCount = list_extensions(physical, extensions),
                                     .ppEnabledExtensionNames = extensions};
    VkDevice device = NULL;
    vkCreateDevice(physical, &info, NULL, &device);
    return device;
}

// A buffer's size is judged when it is bound.
static void bind_buffer(VkDevice device, VkDescriptorSetLayout layout, const Question *question) {
    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 2},
                                          {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1}};
    VkDescriptorPool pool = NULL;
    VkDescriptorSet set = NULL;
    VkBuffer buffer = NULL;
    VkDeviceMemory memory = NULL;
    VkMemoryRequirements needs;
    vkCreateDescriptorPool(
        device,
        &(VkDescriptorPoolCreateInfo){VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                      .poolSizeCount = 2, .pPoolSizes = sizes},
        NULL, &pool);
    vkAllocateDescriptorSets(
        device,
        &(VkDescriptorSetAllocateInfo){VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, pool,
                                       1, &layout},
        &set);
    vkCreateBuffer(device,
                   &(VkBufferCreateInfo){VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                         .size = question->bytes,
                                         .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                                  VK_BUFFER_USAGE_STORAGE_BUFFER_BIT},
                   NULL, &buffer);
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    vkAllocateMemory(
        device,
        &(VkMemoryAllocateInfo){VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, 0}, NULL,
        &memory);
    vkBindBufferMemory(device, buffer, memory, 0);
    const VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = set,
                                        .dstBinding = 1,
                                        .descriptorCount = 1,
                                        .descriptorType = question->type,
                                        .pBufferInfo =
                                            &(VkDescriptorBufferInfo){buffer, 0, question->bytes}};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
}

static VkPipelineLayout make_layout(VkDevice device, const Question *question,
                                    VkShaderStageFlags stage) {
    const VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, stage, NULL},
        {1, question->type, question->count, stage, NULL}};
    VkDescriptorSetLayout sets[MOST] = {NULL};
    for (uint32_t set = 0; set <= question->set && set < MOST; set++) {
        const VkDescriptorSetLayoutCreateInfo info = {
            VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
            .bindingCount = (set == 0) + (set == question->set), .pBindings = bindings + (set > 0)};
        vkCreateDescriptorSetLayout(device, &info, NULL, &sets[set]);
    }
    if (!refused && question->bytes > 0)
        bind_buffer(device, sets[0], question);
    const VkPipelineLayoutCreateInfo info = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = question->set + 1,
        .pSetLayouts = sets, .pushConstantRangeCount = question->push > 0,
        .pPushConstantRanges = &(VkPushConstantRange){stage, 0, question->push}};
    VkPipelineLayout layout = NULL;
    if (!refused)
        vkCreatePipelineLayout(device, &info, NULL, &layout);
    return layout;
}

static VkShaderModule make_module(VkDevice device, const char *path) {
    static uint32_t words[MOST_WORDS];
    FILE *file = fopen(path, "rb");
    if (!file)
        exit(2);
    const VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = fread(words, 1, sizeof words, file),
                                           .pCode = words};
    fclose(file);
    VkShaderModule module = NULL;
    vkCreateShaderModule(device, &info, NULL, &module);
    return module;
}

static VkResult make_graphics(VkDevice device, const VkPipelineShaderStageCreateInfo *stage,
                              VkPipelineLayout layout, uint32_t count) {
    VkVertexInputAttributeDescription attributes[MOST];
    for (uint32_t i = 0; i < count && i < MOST; i++)
        attributes[i] = (VkVertexInputAttributeDescription){i, 0, VK_FORMAT_R32G32B32A32_SFLOAT, 0};
    const VkPipelineVertexInputStateCreateInfo input = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        NULL,
        0,
        1,
        &(VkVertexInputBindingDescription){0, 16, VK_VERTEX_INPUT_RATE_VERTEX},
        count,
        attributes};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineRasterizationStateCreateInfo raster = {
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .rasterizerDiscardEnable = VK_TRUE, .lineWidth = 1};
    const VkPipelineRenderingCreateInfo rendering = {
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, .pNext = NULL};
    const VkGraphicsPipelineCreateInfo info = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                               &rendering,
                                               .stageCount = 1,
                                               .pStages = stage,
                                               .pVertexInputState = &input,
                                               .pInputAssemblyState = &assembly,
                                               .pRasterizationState = &raster,
                                               .layout = layout};
    return vkCreateGraphicsPipelines(device, NULL, 1, &info, NULL, &(VkPipeline){NULL});
}

static bool takes(VkDevice device, const Question *question) {
    refused = false;
    const VkShaderStageFlagBits bit =
        question->attributes > 0 ? VK_SHADER_STAGE_VERTEX_BIT : VK_SHADER_STAGE_COMPUTE_BIT;
    const VkPipelineShaderStageCreateInfo stage = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = bit,
        .module = make_module(device, question->file), .pName = "main"};
    VkPipelineLayout layout = make_layout(device, question, bit);
    if (refused)
        return false;
    const VkComputePipelineCreateInfo compute = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                                 .stage = stage, .layout = layout};
    const VkResult result =
        question->attributes > 0
            ? make_graphics(device, &stage, layout, question->attributes)
            : vkCreateComputePipelines(device, NULL, 1, &compute, NULL, &(VkPipeline){NULL});
    return result == VK_SUCCESS && !refused;
}

static uint32_t next_number(char **rest) {
    return (uint32_t)strtoul(*rest, rest, 10);
}

int main(void) {
    VkPhysicalDevice physical = first_device();
    VkDevice device = physical ? open_device(physical) : NULL;
    if (!device)
        return 2;
    for (char line[MOST]; fgets(line, sizeof line, stdin);) {
        char *rest = line + strcspn(line, " ");
        *rest++ = '\0';
        Question question = {.file = line};
        uint32_t *const fields[] = {&question.set,   &question.type, &question.count,
                                    &question.bytes, &question.push, &question.attributes};
        for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
            *fields[i] = next_number(&rest);
        fprintf(stderr, "%s:\n", question.file);
        printf("%s %s\n", question.file, takes(device, &question) ? "takes" : "refuses");
    }
    fflush(stdout);
    _Exit(0);
}
